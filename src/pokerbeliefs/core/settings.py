"""The base and the number types of every package's settings."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
)

from pokerbeliefs.core.project import expanded


class Section(BaseModel):
    """A part of the config. Fields have no defaults: those live in `config/config.yaml`."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


def _read_number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    if isinstance(value, str) and not value.isdecimal():
        # A count may be written as 2e6.
        try:
            return float(value)
        except ValueError:
            raise ValueError("should be a number") from None
    return value


_NUMBER = BeforeValidator(_read_number)

Natural = Annotated[int, Field(ge=0, lt=2**63), _NUMBER]
Count = Annotated[int, Field(ge=1, lt=2**63), _NUMBER]
Seed = Annotated[int, Field(ge=0, lt=2**32), _NUMBER]
Positive = Annotated[float, Field(gt=0), _NUMBER]
NonNegative = Annotated[float, Field(ge=0), _NUMBER]
Share = Annotated[float, Field(ge=0, le=1), _NUMBER]


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise ValueError("no such file")
    return path


# Names become folders and spreadsheet cells.
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=100)]
UserPath = Annotated[Path, AfterValidator(expanded)]
UserFile = Annotated[UserPath, AfterValidator(_existing)]
