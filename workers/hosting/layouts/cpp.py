"""C++: a CMake project, or loose sources."""

import re

from workers.hosting.languages import BINARY, LANGUAGES, PROJECTS, Method, sources_beside
from workers.hosting.layouts.base import (
    NO_NETWORK,
    WORK,
    Layout,
    Project,
    is_aside,
    narrowed,
    nearest_named,
    stem,
)

LISTS = "CMakeLists.txt"
_MAIN = re.compile(r"\b(int|auto)\s++main\s*+\(")
# What stops CMake from configuring offline, though the bot itself may not need it.
_OUT_OF_REACH = re.compile(
    r"\b(ExternalProject_Add|CPMAddPackage|file\s*+\(\s*+DOWNLOAD|include\s*+\(\s*+Catch"
    r"|find_package\s*+\(\s*+(GTest|Catch2|doctest|benchmark)\b[^()]{0,80}REQUIRED)",
    re.IGNORECASE,
)

_BUILD = f"""\
execute_process(RESULT_VARIABLE failed COMMAND "${{CMAKE_COMMAND}}" -S "${{HOME}}" -B "${{FOLDER}}"
  "-DLADDER_TOP=${{CMAKE_CURRENT_BINARY_DIR}}"
  -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF -DFETCHCONTENT_FULLY_DISCONNECTED=ON
  "-DCMAKE_PROJECT_INCLUDE=${{CMAKE_CURRENT_LIST_DIR}}/target.cmake" "-DLADDER_ENTRY=${{ENTRY}}")
if(failed)
  message(FATAL_ERROR "{LISTS} could not be configured. {NO_NETWORK}"
    " Copy any library that the bot needs into the project.")
endif()
execute_process(RESULT_VARIABLE failed COMMAND "${{CMAKE_COMMAND}}" --build "${{FOLDER}}"
  --config Release --target ladder_bot --parallel 2)
if(failed)
  message(FATAL_ERROR "${{ENTRY}} did not build.")
endif()
"""
# Only CMake can tell which target compiles the entry, once it has read the whole project.
_TARGET = f"""\
include_guard(GLOBAL)
function(ladder_find_target folder)
  get_filename_component(entry "${{LADDER_ENTRY}}" REALPATH BASE_DIR "${{LADDER_TOP}}")
  get_directory_property(targets DIRECTORY "${{folder}}" BUILDSYSTEM_TARGETS)
  foreach(target ${{targets}})
    get_target_property(type ${{target}} TYPE)
    if(type STREQUAL EXECUTABLE)
      get_target_property(sources ${{target}} SOURCES)
      set(chosen FALSE)
      foreach(source ${{sources}})
        get_filename_component(source "${{source}}" REALPATH BASE_DIR "${{folder}}")
        if(source STREQUAL entry AND NOT TARGET ladder_bot)
          set(chosen TRUE)
          add_custom_target(ladder_bot VERBATIM COMMAND "${{CMAKE_COMMAND}}" -E copy
            "$<TARGET_FILE:${{target}}>" "${{LADDER_TOP}}/{BINARY}")
          add_dependencies(ladder_bot ${{target}})
        endif()
      endforeach()
      if(NOT chosen)
        # A test may link to a framework that was not downloaded.
        set_property(TARGET ${{target}} PROPERTY LINK_LIBRARIES "")
      endif()
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY "${{folder}}" SUBDIRECTORIES)
  foreach(inner ${{folders}})
    ladder_find_target("${{inner}}")
  endforeach()
  if(folder STREQUAL CMAKE_SOURCE_DIR AND NOT TARGET ladder_bot)
    message(FATAL_ERROR "No add_executable() lists ${{LADDER_ENTRY}}. Set `entry` in bot.toml.")
  endif()
endfunction()
cmake_language(DEFER DIRECTORY "${{CMAKE_SOURCE_DIR}}"
  CALL ladder_find_target "${{CMAKE_SOURCE_DIR}}")
"""


class Cpp(Layout):
    suffixes = LANGUAGES["cpp"].suffixes
    settings = LISTS

    def starts(self, project: Project) -> list[str]:
        sources = super().starts(project)
        mains = [name for name in sources if _has_main(project, name)]
        # All are compiled together, so a bot.cpp need not hold `main` itself.
        return narrowed(nearest_named(sources), mains.__contains__) or mains or sources

    def declared(self, project: Project) -> list[str]:
        if not (lists := _cmake_code(project)):
            return []
        title = re.search(r"\bproject\s*+\(\s*+([\w.-]+)", lists, re.IGNORECASE)
        executables = re.findall(r"\badd_executable\s*+\(([^()]*+)\)", lists, re.IGNORECASE)
        # The names of each executable's files, without their folders.
        targets = {
            words[0]: {word.strip('"').rpartition("/")[2] for word in words[1:]}
            for words in map(str.split, executables)
            if words
        }

        def among(*chosen: str) -> set[str]:
            return {file for target in chosen for file in targets.get(target, ())}

        its_own = among("${PROJECT_NAME}", title[1] if title else "")
        listed, of_bot = among(*targets), among("bot")
        mains = narrowed(
            (name for name in project.ending(*self.suffixes) if _has_main(project, name)),
            lambda name: not is_aside(name),
            lambda name: name.rpartition("/")[2] in of_bot,
            lambda name: stem(name) == "bot",
            lambda name: name.rpartition("/")[2] in its_own,
            lambda name: stem(name) == "main" or name.rpartition("/")[2] in listed,
        )
        mains = narrowed(mains, lambda name: "bot" in name.lower())
        return nearest_named(mains) or mains

    def method(self, project: Project, entry: str) -> Method | None:
        home = self.home(project)
        lists = _cmake_code(project.inside(home))
        if not (lists and _has_main(project, entry)):
            return self._loose(project, entry, "")
        if found := _OUT_OF_REACH.search(lists):
            asked = " ".join(found[0].replace("(", " ").split())
            return self._loose(project, entry, f"{LISTS} is not used: it has {asked}. {NO_NETWORK}")
        # A `run` that looks in the usual place finds the program there.
        folder = "build" if "build/" in str(project.manifest.run) else f"{WORK}/build"
        places = (f"-DHOME=./{home}", f"-DENTRY={entry}", f"-DFOLDER={folder}")
        build = ("cmake", *places, "-P", f"{WORK}/build.cmake")
        aids = {f"{WORK}/build.cmake": _BUILD, f"{WORK}/target.cmake": _TARGET}
        fetches = "fetchcontent_declare" in lists.lower()
        warning = f"What {LISTS} gets with FetchContent is left out. {NO_NETWORK}" * fetches
        how = f"built by CMake from {home}{LISTS}, in Release mode"
        return Method("cmake", how, build, (f"./{BINARY}",), aids, warning)

    def _loose(self, project: Project, entry: str, warning: str) -> Method | None:
        """Other programs in the folder are left out, and `include` is searched."""
        files = list(project.files)
        beside = [each[2:] for each in sources_beside(entry, files, self.suffixes)]
        others = [name for name in beside if name != entry and _has_main(project, name)]
        if not _has_main(project, entry):
            others = []
        headers = ("-Iinclude",) if any(name.startswith("include/") for name in files) else ()
        if not (others or headers or warning):
            return None
        build = LANGUAGES["cpp"].build_command(entry, sorted({*beside} - {*others}))
        how = LANGUAGES["cpp"].how
        return Method(PROJECTS, how, (*build, *headers), (f"./{BINARY}",), warning=warning)


def _has_main(project: Project, name: str) -> bool:
    return bool(_MAIN.search(project.code(name)))


def _cmake_code(project: Project) -> str:
    """Empty unless CMake makes a program of this project. Tests' folders are not looked at."""
    if LISTS not in project.files:
        return ""
    own = sorted((name for name in project.called(LISTS) if not is_aside(name)), key=len)
    code = "\n".join(re.sub(r"#.*", "", project.text(name)) for name in own)
    return code if "add_executable" in code.lower() else ""
