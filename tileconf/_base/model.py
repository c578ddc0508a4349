"""The base of the pydantic models, whose every field is annotated with a Reader."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic_core import SchemaValidator, core_schema

from tileconf._base.readers import Reader

M = TypeVar("M", bound="Model")


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    lacked_keys: ClassVar[tuple[str, ...]] = ()  # those that CK has and tileconf lacks
    part_keys: ClassVar[dict[str, str]] = {}  # CK's names for the parts of an MxNxK, and the field of each

    @classmethod
    def readers(cls) -> dict[str, Reader[Any]]:
        return {name: field.metadata[0] for name, field in cls.model_fields.items()}

    @classmethod
    def read(cls: type[M], data: Mapping[str, object]) -> M:
        """`model_validate`, less its search for plugins, which would be a tenth of a small run."""
        model: M = _validator(cls).validate_python(data)
        return model


def _with_default(reader: Reader[Any], default: object) -> core_schema.CoreSchema:
    if default == {}:  # As a plain default, pydantic would deep-copy it for every row.
        return core_schema.with_default_schema(reader.core_schema(), default_factory=dict)
    return core_schema.with_default_schema(reader.core_schema(), default=default)


@cache
def _validator(model: type[Model]) -> SchemaValidator:
    fields = {
        name: core_schema.model_field(_with_default(reader, model.model_fields[name].default))
        for name, reader in model.readers().items()
    }
    schema = core_schema.model_fields_schema(fields, extra_behavior="forbid")
    return SchemaValidator(core_schema.model_schema(model, schema))
