"""The features that CK's attention kernels are compiled with."""

from tileconf._base.vocabulary import Word


class FmhaMode(Word):
    BATCH = "batch"
    GROUP = "group"


class FmhaBiasType(Word):
    NONE = "none"
    ELEMENTWISE = "elementwise"
    ALIBI = "alibi"


class FmhaMaskKind(Word):
    """The mask code that is compiled in. `simplified` serves causal masks and sliding windows alike."""

    NONE = "none"
    SIMPLIFIED = "simplified"
    CAUSAL = "causal"
    GENERIC = "generic"


class FmhaDropout(Word):
    NONE = "none"
    ON = "dropout"
    STORE_RANDVAL = "store_randval"


PLAIN_TYPES = (FmhaMode, FmhaBiasType, FmhaMaskKind, FmhaDropout)
