"""A report as JUnit XML: a test for each level, and one for each broken rule."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cardproof.base.escape import printable
from cardproof.tools.conform.report import Report, failure_lines, gap_sentences, summary, verdict


def junit(report: Report) -> str:
    suite = Element("testsuite", name=f"cardproof conform {report.game}")

    def test(name: str, result: str | None = None, message: str = "", text: str | None = None) -> None:
        seconds = f"{report.seconds.get(name.removeprefix('level '), 0):.3f}"
        case = SubElement(suite, "testcase", classname=f"conform.{report.game}", name=name, time=seconds)
        if result:
            SubElement(case, result, message=printable(message)).text = text

    for level, tally in report.levels.items():
        failing = any(name.startswith(f"{level}-") for failure in report.failures for name in failure.cases)
        result = "failure" if failing or tally.not_run else None if tally.passed else "skipped"
        test(f"level {level}", result, summary(tally))
        if tally.passed and tally.unsupported:
            test(f"level {level}, declined cases", "skipped", f"{tally.unsupported:,} unsupported")
    for failure in report.failures:
        result = "error" if failure.rule.startswith("engine.") else "failure"
        test(failure.rule, result, failure.examples[0].message, "\n".join(failure_lines(failure)))
    if report.now_passing:
        test("known failures", "failure", "now passing: " + " ".join(report.now_passing))
    if report.cut_short:
        test("the rest of the cases", "skipped", f"cut short: {report.cut_short}")
    if gaps := " ".join(gap_sentences(report.never_compared)):
        test("never compared", "skipped", gaps)
    if not report.checked:
        test("anything checked", "error", verdict(report))

    suite.set("tests", str(len(suite)))
    for tag, attribute in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    suite.set("time", time := f"{report.seconds['all']:.3f}")
    root = Element("testsuites", time=time)
    root.append(suite)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, "unicode") + "\n"
