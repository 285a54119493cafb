"""The headers as a Conan package: conan create cmake/conan"""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy


class Regbudget(ConanFile):  # type: ignore[misc]
    name = "regbudget"
    description = "Register budgets and occupancy of AMD GPU kernels"
    license = "MIT"
    package_type = "header-library"
    settings = "compiler"
    no_copy_source = True

    def set_version(self) -> None:
        header = Path(self.recipe_folder, "../../include/regbudget/version.hpp").read_text()
        self.version = ".".join(re.findall(r"^#define REGBUDGET_VERSION_\w+ (\d+)", header, re.MULTILINE))

    def export_sources(self) -> None:
        for pattern in ("include/*", "LICENSE", "cmake/single-header.cmake"):
            copy(self, pattern, Path(self.recipe_folder).parents[1], self.export_sources_folder)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package(self) -> None:
        copy(self, "include/*", self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder, "licenses"))
        single = Path(self.package_folder, "include/regbudget_single.hpp")
        self.run(f'cmake "-DOUTPUT={single}" -P "{self.source_folder}/cmake/single-header.cmake"')

    def package_id(self) -> None:
        self.info.clear()

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
