#include <regex.h>

#include <algorithm>
#include <map>

#include "base/phrases.h"
#include "commands/commands.h"
#include "commands/comparison/diff_flags.h"
#include "commands/comparison/test_run.h"
#include "commands/comparison/test_search.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

using render::Standing;
using TestResults = std::vector<TestResult>;

constexpr Flag kRun{.name = "run",
                    .value = Value::Text,
                    .valueName = "PATTERN",
                    .help = "Run only the tests whose path or name holds this regular expression"};
constexpr Flag kShard{.name = "shard",
                      .value = Value::Text,
                      .valueName = "I/N",
                      .help = "Run every Nth test, starting with the Ith; I counts from 1"};

void keepMatching(std::vector<TestCase>& tests, const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw InputError(concat("--run: ", goQuoted(pattern), " is not a regular expression"));
  }
  std::erase_if(tests, [&](const TestCase& test) { return regexec(&compiled, test.name.c_str(), 0, nullptr, 0) != 0; });
  regfree(&compiled);
  if (tests.empty()) throw InputError(concat("--run: no test matches ", goQuoted(pattern)));
}

std::vector<TestCase> shardOf(const std::vector<TestCase>& tests, const std::string& shard) {
  const std::vector<std::string_view> parts = split(shard, "/");
  const std::int64_t own = parseInteger(parts.front()).value_or(0);
  const std::int64_t count = parseInteger(parts.back()).value_or(0);
  if (parts.size() != 2 || own < 1 || own > count) {
    throw InputError(concat("--shard: ", goQuoted(shard), " is not I/N with I from 1 to N"));
  }
  std::vector<TestCase> kept;
  for (std::int64_t i = 0; i < std::ssize(tests); ++i) {
    if (i % count == own - 1) kept.push_back(tests[static_cast<std::size_t>(i)]);
  }
  return kept;
}

std::vector<TestCase> chosenTests(const Invocation& invocation) {
  std::vector<TestCase> tests = findTests(invocation.arguments);
  if (tests.empty()) {
    throw InputError(concat("no test in ", listed(invocation.arguments),
                            ": a test is a document with apiVersion: kschedctl/v1 and kind: Test"));
  }
  if (invocation.has(kRun)) keepMatching(tests, invocation.value(kRun));
  return invocation.has(kShard) ? shardOf(tests, invocation.value(kShard)) : tests;
}

std::string_view verdictOf(const TestResult& result) {
  if (result.standing == Standing::Passed) return result.accepted ? "updated" : "passed";
  return result.standing == Standing::Failed ? "failed" : "broken";
}

std::string testHeadline(const TestResults& results) {
  if (results.empty()) return "This shard has no tests.";
  std::map<std::string_view, std::int64_t> counts;
  for (const TestResult& result : results) ++counts[verdictOf(result)];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) parts.push_back(concat(withCommas(count), ' ', verdict));
  return concat(counted(results.size(), "test"), ": ", join(parts, ", "), '.');
}

void printTests(Page& page, const TestResults& results, bool wide) {
  for (const TestResult& result : results) {
    if (result.text.empty() && !wide) continue;
    const Style style = result.standing == Standing::Passed ? Style::Good : Style::Bad;
    page.line(Text(capitalized(std::string(verdictOf(result))), style) + " " + result.test->name);
    for (const std::string_view line : split(result.text, "\n")) {
      if (!line.empty()) page.line(line, 4);
    }
    if (!result.text.empty()) page.gap();
  }
  page.gap();
  page.line({testHeadline(results), Style::Bold});
}

void writeTests(doc::Writer& out, const TestResults& results) {
  out.object([&] {
    render::writeKind(out, "TestResults");
    out.key("tests").array([&] {
      for (const TestResult& result : results) {
        out.object([&] {
          out.field("name", result.test->name);
          out.field("result", verdictOf(result));
          if (result.standing == Standing::Broken) out.field("error", result.report.checks.front().summary);
          for (const doc::Tree& member : result.data) out.field(member.key(), member);
        });
      }
    });
  });
}

render::Report joinedReport(const TestResults& results) {
  render::Report all{.headline = testHeadline(results)};
  for (const TestResult& result : results) {
    all.checks.insert(all.checks.end(), result.report.checks.begin(), result.report.checks.end());
    for (const Warning& warning : result.report.warnings) {
      all.warnings.push_back({warning.code, concat(result.test->name, ": ", warning.message)});
    }
  }
  return all;
}

std::string joinedPatches(const TestResults& results) {
  std::string patches;
  for (const TestResult& result : results) patches += result.unified;
  return patches;
}

Exit runTestCommand(const Invocation& invocation) {
  const std::vector<TestCase> tests = chosenTests(invocation);
  const TestResults results = runTests(tests, invocation);
  const render::Report report = joinedReport(results);
  for (const Warning& warning : report.warnings) invocation.warn(warning);
  printResults(invocation, {.printText = [&](Page& page, bool wide) { printTests(page, results, wide); },
                            .writeData = [&](doc::Writer& out) { writeTests(out, results); },
                            .report = [&] { return render::Report(report); },
                            .unified = [&] { return joinedPatches(results); }});
  for (const render::Check& check : report.checks) {
    if (check.standing != Standing::Broken) continue;
    const bool namesItsFile = check.summary.starts_with(concat(check.origin.file, ':'));
    throw InputError(namesItsFile ? check.summary : concat(check.suite, ": ", check.summary));
  }
  return report.count(Standing::Failed) > 0 ? Exit::Difference : Exit::Done;
}

}  // namespace

Command testCommand() {
  return {
      .name = "test",
      .summary = "Run the scheduling tests in a folder",
      .description =
          "A test is a YAML or JSON document with apiVersion: kschedctl/v1 and kind: Test. It names its files and "
          "flags, and the Outcome that it expects. Tests run on all cores. Finding none is an error.",
      .argument = {.name = "DIR",
                   .value = Value::Folder,
                   .required = true,
                   .repeatable = true,
                   .help = "A folder, searched at any depth, or one file of tests"},
      .flags = {kRun, kShard, kUpdate, kOutput, kJunit},
      .examples = {{"Run a folder of tests in CI", "kschedctl test scheduling/ --junit report.xml"},
                   {"Accept what has changed in some of them", "kschedctl test scheduling/ --run gpu --update"}},
      .exitsWithOne = "a test fails",
      .run = runTestCommand,
  };
}

}  // namespace ksched::commands
