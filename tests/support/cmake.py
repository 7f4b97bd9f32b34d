"""A small CMake project for the real clang-tidy. It includes no library, so a run is quick."""

from tests.support.tools import config, preset

NULLPTR, NARROWING = "modernize-use-nullptr", "bugprone-narrowing-conversions"
OLD, NEW = "int* old_one = 0;\n", "int* new_one = 0;\n"
SHAPE = "#ifndef SHAPE_H\n#define SHAPE_H\nint width();\n#endif\n"
AREA = "int area() { return width(); }\n"
#: This edit to the header gives every user of `width` a narrowing warning.
WIDER = {"include/shape.h": SHAPE.replace("int width", "long width")}
# CMake is spared its trial builds.
_START = """cmake_minimum_required(VERSION 3.20)
set(CMAKE_CXX_COMPILER_FORCED TRUE)
project(shapes CXX)
include_directories(include ${CMAKE_BINARY_DIR})
add_library(shapes OBJECT src/area.cc src/other.cc)
"""


def checks(*names, more=""):
    return {".clang-tidy": f"Checks: '-*,{','.join(names)}'\n{more}"}


def cmake_lists(more=""):
    return {"CMakeLists.txt": _START + more}


def configure(repo, *options, source="."):
    build = "-B", f"{source}/build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    done = repo.run("cmake", "-GNinja", "-S", source, *build, *options)
    assert done.status == 0, done


def start(repo, files=None, cmake="", table="", options=(), version=None):
    """Commits the project as the base, and configures it."""
    repo.branch(
        config(preset("clang-tidy", table, version))
        | checks(NULLPTR, NARROWING)
        | cmake_lists(cmake)
        | {
            ".gitignore": "build/\n",
            "include/shape.h": SHAPE,
            "src/area.cc": f'#include "shape.h"\n{AREA}{OLD}',
            "src/other.cc": "int other;\n",
        }
        | (files or {})
    )
    configure(repo, *options)


def warnings(done):
    """Gives the path, line and check of each message in a JSON report that has no error."""
    assert not done.json["errors"], done
    found = (one for one in done.json["findings"] if one["replacement"] is None)
    return [(one["path"], one["line"], one["code"]) for one in found]


def error(done):
    """Gives the text of all the errors of a run that ended with status 2."""
    assert done.status == 2, done
    return "\n".join(one["message"] for one in done.json["errors"])
