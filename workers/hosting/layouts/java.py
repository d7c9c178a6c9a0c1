"""Java: Maven's and Gradle's layout, loose sources, or a jar that is already built."""

import os
import re
from pathlib import PurePosixPath

from workers.hosting.errors import BadBot, listing
from workers.hosting.languages import JAVA, LANGUAGES, PROJECTS, Method, java_class
from workers.hosting.layouts.base import (
    NO_NETWORK,
    Layout,
    Project,
    is_aside,
    narrowed,
    nearest_named,
)
from workers.hosting.members import MB, Member
from workers.hosting.sources import open_jar

MAX_JARS_SEARCHED = 20
MAX_CLASS_BYTES_SEARCHED = 64 * MB

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_MAIN = re.compile(r"\bvoid\s++main\s*+\(")
_MAIN_CLASS = re.compile(r"(?:mainClass(?:Name|\.set)?|Main-Class)\W{1,12}([\w.]+)")
_IMPORT = re.compile(r"^import\s++(?:static\s++)?([\w.]+)", re.MULTILINE)
_TEST_FRAMEWORKS = ("org.junit", "junit.", "org.testng")
_JDK = ("java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml.", "org.ietf.")


class Java(Layout):
    suffixes = (".java", ".jar")

    def starts(self, project: Project) -> list[str]:
        if sources := _sources(project):
            return narrowed(sources, lambda name: _MAIN.search(project.code(name)))
        jars = sorted(_jars(project), key=lambda name: name.count("/"))[:MAX_JARS_SEARCHED]
        # Libraries have a Main-Class too, but lie further down.
        top = [name for name in jars if name.count("/") == jars[0].count("/")]
        if len(top) == 1:
            return top
        return nearest_named(top) or narrowed(top, lambda name: _is_runnable(project.files[name]))

    def declared(self, project: Project) -> list[str]:
        settings = project.called(*_BUILD_FILES)
        named = {found for name in settings for found in _MAIN_CLASS.findall(project.text(name))}
        sources = _sources(project) if settings else []
        if named:
            return [name for name in sources if java_class(name, project.text(name)) in named]
        mains = [
            name for name in sources if _MAIN.search(project.code(name)) and not is_aside(name)
        ]
        return nearest_named(mains) or mains

    def method(self, project: Project, entry: str) -> Method | None:
        jars = _jars(project)
        if entry.lower().endswith(".jar"):
            return _run_jar(project, entry, jars)
        sources = sorted({entry, *_sources(project)})
        if not jars:
            _check_imports(project, sources)
        in_resources = (re.match(r"(.*/)?src/main/resources(?=/)", name) for name in project.files)
        resources = sorted({found[0] for found in in_resources if found})
        every = sum(name.endswith(".java") for name in project.files)
        if not (jars or resources or len(sources) < every):
            return None
        build = LANGUAGES["java"].build_command(entry, sources)
        if jars:
            build = (*build, "-cp", os.pathsep.join(f"./{jar}" for jar in jars))
        path = os.pathsep.join(["classes", *resources, *jars])
        how = f"built by javac without its tests, and run with the class path {path}"
        run = (*JAVA, "-cp", path, java_class(entry, project.text(entry)))
        return Method(PROJECTS, how, build, run)


def _sources(project: Project) -> list[str]:
    every = [
        name for name in project.ending(".java") if not name.startswith((".mvn/", "buildSrc/"))
    ]
    return narrowed(
        every,
        lambda name: "/src/main/" in f"/{name}",
        lambda name: "/src/test/" not in f"/{name}",
        lambda name: not any(each.startswith(_TEST_FRAMEWORKS) for each in _imports(project, name)),
        # The class path takes the place of modules.
        lambda name: not name.endswith("module-info.java"),
    )


def _jars(project: Project) -> list[str]:
    tools = ("gradle-wrapper.jar", "maven-wrapper.jar", "-sources.jar", "-javadoc.jar")
    return [name for name in project.ending(".jar") if not name.endswith(tools)]


def _imports(project: Project, name: str) -> list[str]:
    return _IMPORT.findall(project.code(name))


def _check_imports(project: Project, sources: list[str]) -> None:
    """A dependency that is declared and never imported does no harm."""
    if not (settings := project.called(*_BUILD_FILES)):
        return
    own = {".".join(java_class(name, project.text(name)).split(".")[:-1][:2]) for name in sources}
    known = (*_JDK, *(f"{package}." for package in own))
    imports = {each for name in sources for each in _imports(project, name)}
    if foreign := [each for each in imports if not each.startswith(known)]:
        raise BadBot(
            f"It imports {listing(foreign, 3)}, and the dependencies of {settings[0]} are not in "
            f"the project. {NO_NETWORK} Copy their jars into lib/, or submit a jar that holds all."
        )


def _run_jar(project: Project, entry: str, jars: list[str]) -> Method:
    if _is_runnable(project.files[entry]):
        return Method(PROJECTS, "run with java -jar", (), (*JAVA, "-jar", f"./{entry}"))
    mains = _main_classes(project.files[entry])
    mains = nearest_named(mains) or mains
    if len(mains) != 1:
        found = f"several classes have a main: {listing(mains)}" if mains else "no class has a main"
        raise BadBot(
            f"{entry} names no Main-Class, and {found}. Choose in bot.toml: "
            f'run = "java -cp {entry} CLASS"'
        )
    main = mains[0].removesuffix(".class").replace("/", ".")
    path = os.pathsep.join(f"./{jar}" for jar in dict.fromkeys([entry, *jars]))
    how = f"run from {main}, its class that has a main"
    return Method(PROJECTS, how, (), (*JAVA, "-cp", path, main))


def _is_runnable(jar: Member) -> bool:
    with open_jar(jar) as inside:
        manifest = inside.get("META-INF/MANIFEST.MF")
        return bool(manifest and re.search(r"(?im)^Main-Class:", manifest.text()))


def _main_classes(jar: Member) -> list[str]:
    """Those whose constants hold the name and the type of `main`."""
    found, left = [], MAX_CLASS_BYTES_SEARCHED
    with open_jar(jar) as inside:
        for name, member in inside.items():
            if PurePosixPath(name).suffix == ".class" and (left := left - member.size) >= 0:
                code = member.head()
                if b"\1\0\4main" in code and b"([Ljava/lang/String;)V" in code:
                    found.append(name)
    return found
