#include "commands/comparison/test_run.h"

#include <filesystem>
#include <map>
#include <sstream>

#include "base/parallel.h"
#include "base/progress.h"
#include "commands/comparison/diff_flags.h"
#include "commands/comparison/diff_run.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"

namespace ksched::commands {
namespace {

void markBroken(TestResult& result, std::string_view message) {
  const TestCase& test = *result.test;
  const std::string text = concat(message, '\n');
  result = {.test = &test, .standing = render::Standing::Broken, .text = text};
  result.report.checks.push_back({.suite = test.name,
                                  .name = "input",
                                  .standing = render::Standing::Broken,
                                  .summary = std::string(message),
                                  .detail = text,
                                  .origin = test.origin});
}

void runTest(const Invocation& outer, TestResult& result) {
  const TestCase& test = *result.test;
  if (!test.trouble.empty()) throw InputError(test.trouble);
  // Warnings come back in the report, to be printed in the order of the tests.
  std::ostringstream messages;
  Invocation invocation = invocationOf(test, {&messages});
  const bool updates = outer.has(kUpdate) && test.expectation;
  if (updates) invocation.given[kUpdate.name] = {"true"};
  const DiffRun& run = DiffRun::open(invocation, test.expectation);

  result.report = run.report(test.name);
  if (result.report.count(render::Standing::Failed) > 0) result.standing = render::Standing::Failed;
  if (updates && run.differs()) result.accepted = run.accepted();
  const OutputForm form = outputForm(outer);
  if (run.differs()) result.text = plainText([&](Page& page) { run.print(page, form == OutputForm::Wide); });
  messages.str("");
  if (run.concludeFailOn() == Exit::Difference) result.text += messages.str();
  if (form == OutputForm::Unified) result.unified = run.unified();
  if (isData(form)) {
    doc::TreeWriter data;
    data.object([&] { run.write(data); });
    result.data = data.take();
  }
}

std::string identityOf(const Expectation& place) {
  std::error_code error;
  return concat(std::filesystem::weakly_canonical(place.path, error).string(), '#', place.document);
}

void writeAccepted(std::vector<TestResult>& results) {
  std::map<std::string, std::vector<const TestResult*>> users;
  for (const TestResult& result : results) {
    if (result.test->expectation) users[identityOf(*result.test->expectation)].push_back(&result);
  }
  std::vector<std::pair<TestResult*, std::string>> failures;
  for (TestResult& result : results) {
    if (!result.accepted) continue;
    const Expectation& place = *result.test->expectation;
    try {
      for (const TestResult* other : users[identityOf(place)]) {
        if (other->accepted == result.accepted) continue;
        throw InputError(concat(place.path, ": not updated, as ", other->test->name, " expects something else of it"));
      }
      place.write(*result.accepted);
    } catch (const InputError& error) {
      failures.emplace_back(&result, error.what());
    }
  }
  for (const auto& [result, message] : failures) markBroken(*result, message);
}

}  // namespace

std::vector<TestResult> runTests(const std::vector<TestCase>& tests, const Invocation& invocation) {
  std::vector<TestResult> results(tests.size());
  Progress progress("Testing", tests.size());
  parallelFor(tests.size(), [&](std::size_t index, std::size_t /*worker*/) {
    TestResult& result = results[index];
    result.test = &tests[index];
    try {
      runTest(invocation, result);
    } catch (const InputError& error) {
      markBroken(result, error.what());
    }
    progress.advance();
  });
  writeAccepted(results);
  return results;
}

}  // namespace ksched::commands
