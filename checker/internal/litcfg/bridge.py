"""Evaluates lit configuration files for relit, with the user's own lit package.

Requests arrive on standard input and replies leave on standard output, one
JSON object a line. The first request holds the command line's settings.
"""
import copy
import inspect
import json
import os
import sys
import types

try:
    from re import _parser as regex_parser
except ImportError:
    import sre_parse as regex_parser

# Configurations print and start programs, so they get other streams than ours.
requests = os.fdopen(os.dup(0), encoding="utf-8", errors="surrogateescape")
replies = os.fdopen(os.dup(1), "w", encoding="ascii")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)


def reply(**fields):
    sys.stdout.flush()
    sys.stderr.flush()
    replies.write(json.dumps(fields, default=os.fspath) + "\n")
    replies.flush()


def run_launcher(path):
    """Runs a lit or llvm-lit script up to its call of main, so that it sets the
    import path. Returns the parameters that it would have passed."""
    params = {}

    def main(builtin_params=None):
        params.update(builtin_params or {})
        raise SystemExit

    stub = sys.modules["lit.main"] = types.ModuleType("lit.main")
    stub.main = main
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    try:
        with open(path, "rb") as script:
            exec(compile(script.read(), path, "exec"), {"__name__": "__main__", "__file__": path})
    except SystemExit:
        pass
    del sys.modules["lit.main"]
    return params


settings = json.loads(requests.readline())
sys.path = [entry for entry in sys.path if entry]  # The working folder is no library.
try:
    params = run_launcher(settings["Launcher"]) if settings["Launcher"] else {}
    import lit.formats
    import lit.LitConfig
    import lit.Test
    import lit.TestingConfig
    import lit.util
except ImportError as error:
    reply(Error="lit is neither on PATH nor importable by %s (%s)" % (sys.executable, error))
    sys.exit()
params.update(settings["Params"] or {})

# relit ends timed-out tests itself, so psutil is not needed.
lit.util.killProcessAndChildrenIsSupported = lambda: (True, "")
offered = dict(
    progname="relit", path=settings["Path"] or [], diagnostic_level=settings["DiagnosticLevel"],
    quiet=settings["DiagnosticLevel"] == "error", useValgrind=False, valgrindLeakCheck=False, valgrindArgs=[],
    noExecute=False, debug=False, isWindows=os.name == "nt", order="smart", params=params,
    config_prefix=settings["Prefix"],
)
accepted = inspect.signature(lit.LitConfig.LitConfig).parameters
lit_config = lit.LitConfig.LitConfig(**{name: value for name, value in offered.items() if name in accepted})

loaded = []  # (suite, config), indexed by the ID that relit holds
analysed = {}


def analyse(pattern):
    """Returns the longest text that every match contains, and whether it is the whole pattern."""
    if pattern not in analysed:
        parsed = regex_parser.parse(pattern)
        runs = [""]
        for op, value in parsed:
            if op is regex_parser.LITERAL:
                runs[-1] += chr(value)
            else:
                runs.append("")
        if parsed.state.flags & regex_parser.SRE_FLAG_IGNORECASE:
            runs = ["", ""]
        analysed[pattern] = max(runs, key=len), len(runs) == 1 and pattern != ""
    return analysed[pattern]


def describe_substitution(pattern, value):
    needle, literal = analyse(pattern)
    template = type(value).__name__ == "SubstituteCaptures"
    return dict(Pattern=pattern, Value=str(value), Needle=needle, IsRegexp=template or not literal, IsTemplate=template)


def foreign_format(test_format):
    """Names a format that finds or runs tests in a way of its own."""
    for method in "execute", "getTestsInDirectory", "getTestsForPath":
        if getattr(type(test_format), method, None) is not getattr(lit.formats.ShTest, method, None):
            return type(test_format).__name__
    return ""


def describe(suite, config):
    loaded.append((suite, config))
    test_format, group = config.test_format, config.parallelism_group
    substitutions = list(getattr(test_format, "extra_substitutions", [])) + list(config.substitutions)
    return dict(
        ID=len(loaded) - 1, Name=suite.name, SourceRoot=suite.source_root, ExecRoot=suite.exec_root,
        HasFormat=test_format is not None, ForeignFormat=foreign_format(test_format) if test_format else "",
        ExternalShell=bool(getattr(test_format, "execute_external", False)),
        Preamble=list(getattr(test_format, "preamble_commands", [])),
        Suffixes=list(config.suffixes), Excludes=list(config.excludes),
        Features=[str(feature) for feature in config.available_features], LimitTo=list(config.limit_to_features),
        Environment={name: str(value) for name, value in config.environment.items()},
        Substitutions=[describe_substitution(*pair) for pair in substitutions],
        RecursionLimit=-1 if config.recursiveExpansionLimit is None else config.recursiveExpansionLimit,
        Unsupported=bool(config.unsupported), Pipefail=bool(config.pipefail),
        Standalone=bool(getattr(config, "standalone_tests", False)),
        Retries=getattr(config, "test_retry_attempts", None),
        Group="" if callable(group) or group is None else str(group), GroupVaries=callable(group),
    )


def load_suite(path):
    folder = os.path.dirname(path)
    path = (params.get("config_map") or {}).get(os.path.normcase(os.path.realpath(path)), path)
    config = lit.TestingConfig.TestingConfig.fromdefaults(lit_config)
    config.load_from_path(path, lit_config)
    roots = [os.path.realpath(root or folder) for root in (config.test_source_root, config.test_exec_root)]
    # A TestSuite would read the times of the last run, which relit does itself.
    suite = lit.Test.TestSuite.__new__(lit.Test.TestSuite)
    vars(suite).update(name=config.name, source_root=roots[0], exec_root=roots[1], config=config, test_times=None)
    return describe(suite, config)


def load_local(parent, path):
    suite, config = loaded[parent]
    config = copy.deepcopy(config)
    config.load_from_path(path, lit_config)
    return describe(suite, config)


def group_of(parent, path):
    suite, config = loaded[parent]
    return str(config.parallelism_group(lit.Test.Test(suite, tuple(path.split("/")), config)) or "")


reply()
for line in requests:
    request = json.loads(line)
    if request["Op"] == "suite":
        answer = dict(Config=load_suite(request["Path"]))
    elif request["Op"] == "local":
        answer = dict(Config=load_local(request["Parent"], request["Path"]))
    else:
        answer = dict(Group=group_of(request["Parent"], request["Path"]))
    reply(
        Errors=lit_config.numErrors, Timeout=lit_config.maxIndividualTestTime,
        GroupSizes={str(name): size for name, size in lit_config.parallelism_groups.items() if size}, **answer,
    )
