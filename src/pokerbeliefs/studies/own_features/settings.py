"""Which features are scored, on which dataset's rows."""

from typing import Self

from pydantic import model_validator

from pokerbeliefs.core.settings import Name, Section, UserFile, UserPath
from pokerbeliefs.probes.settings import TargetList


class OwnFeatureSettings(Section):
    dataset: UserPath | None
    files: dict[Name, UserFile]
    targets: TargetList

    @model_validator(mode="after")
    def _have_rows(self) -> Self:
        if self.files and not (self.dataset and (self.dataset / "dataset.json").is_file()):
            raise ValueError("dataset should be the folder that `pokerbeliefs dataset` wrote")
        if self.files and not self.targets:
            raise ValueError("targets should not be empty")
        return self


SECTIONS = {"own_features": OwnFeatureSettings}
