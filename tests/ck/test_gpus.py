"""The product and target that a GPU's name stands for."""

import pytest

from tileconf._ck.gpus import product_of


@pytest.mark.parametrize(
    ("text", "product"),
    [
        ("AMD Instinct MI300X VF", ("MI300X", "gfx942", 304)),
        ("MI 300 X", ("MI300X", "gfx942", 304)),
        ("mi300-a_apu", ("MI300A", "gfx942", 228)),
        ("8xMI355X", ("MI355X", "gfx950", 256)),
        ("AMD Instinct MI300 Accelerator", ("MI300", "gfx942", 0)),
        ("node-mi300-alpha", ("MI300", "gfx942", 0)),
        ("MI250 x8", ("MI250", "gfx90a", 104)),
        ("Radeon RX 7900 XTX", ("RX7900XTX", "gfx1100", 0)),
    ],
)
def test_a_suffix_is_not_taken_from_the_next_word(text, product):
    assert product_of(text) == product
