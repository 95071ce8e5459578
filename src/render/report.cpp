#include "render/report.h"

#include <algorithm>
#include <map>
#include <ostream>
#include <span>

#include "base/lists.h"
#include "base/phrases.h"
#include "page/page.h"

namespace ksched::render {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t kMarkdownBudget = 60'000;
constexpr std::size_t kLongestMarkdownDetail = 4'000;
constexpr std::size_t kMostMarkdownWarnings = 10;

using Escapes = std::map<char, std::string_view>;

// Line breaks stay, unless `escapes` has them.
std::string escapedBy(const Escapes& escapes, std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, "\n")) lines.push_back(printable(line));
  std::string out;
  for (const char letter : join(lines, "\n")) {
    const auto escape = escapes.find(letter);
    escape != escapes.end() ? out += escape->second : out += letter;
  }
  return out;
}

std::string xmlText(std::string_view text) {
  static const Escapes kEscapes = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};
  return escapedBy(kEscapes, text);
}

std::string xmlAttribute(std::string_view name, std::string_view value) {
  return concat(' ', name, "=\"", xmlText(printable(value)), '"');
}

std::string githubText(std::string_view text) {
  static const Escapes kEscapes = {{'%', "%25"}, {'\n', "%0A"}};
  return escapedBy(kEscapes, text);
}

std::string githubProperty(std::string_view text) {
  static const Escapes kEscapes = {{'%', "%25"}, {'\n', "%0A"}, {':', "%3A"}, {',', "%2C"}};
  return escapedBy(kEscapes, text);
}

// More backticks than any run of them in the text.
std::string fenceFor(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  std::string fence(shortest, '`');
  return fence;
}

// In a code span no markup, link or @mention takes effect.
std::string markdownCode(std::string_view text) {
  const std::string fence = fenceFor(text, 1);
  const std::string_view padding = fence.size() > 1 ? " " : "";
  return concat(fence, padding, printable(text), padding, fence);
}

std::string markdownBlock(std::string_view text) {
  const std::string fence = fenceFor(text, 3);
  const std::string_view cut = text.size() > kLongestMarkdownDetail ? "...\n" : "";
  return concat(fence, "text\n", escapedBy({}, text.substr(0, kLongestMarkdownDetail)), cut, fence, '\n');
}

// The failures of one workload in one suite.
struct Finding {
  const Check* first;
  std::size_t count = 0;
  std::string detail;  // of each different kind of failure, up to a few

  std::string subject() const {
    return count == 1 ? first->name : concat(first->workload, " (", counted(count, "pod"), ')');
  }
};

std::vector<Finding> findingsOf(const Report& report) {
  constexpr std::size_t kMostDetails = 3;
  std::vector<Finding> findings;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> findingOf;
  std::vector<std::vector<std::string_view>> shown;
  for (const Check& check : report.checks) {
    if (check.standing != Standing::Failed && check.standing != Standing::Broken) continue;
    const std::size_t index = check.workload.empty()
                                  ? findings.size()
                                  : findingOf.try_emplace({check.suite, check.workload}, findings.size()).first->second;
    if (index == findings.size()) {
      findings.push_back({&check});
      shown.emplace_back();
    }
    ++findings[index].count;
    std::vector<std::string_view>& summaries = shown[index];
    if (summaries.size() < kMostDetails && !contains(summaries, check.summary)) {
      summaries.push_back(check.summary);
      findings[index].detail += check.detail;
    }
  }
  return findings;
}

std::string junitCounts(const Report& report) {
  return concat(" tests=\"", report.checks.size(), "\" failures=\"", report.count(Standing::Failed), "\" errors=\"",
                report.count(Standing::Broken), "\" skipped=\"", report.count(Standing::Skipped), '"');
}

void writeTestCase(std::ostream& out, const Check& check) {
  out << "    <testcase" << xmlAttribute("classname", check.suite) << xmlAttribute("name", check.name);
  if (!check.origin.file.empty()) out << xmlAttribute("file", check.origin.file.text());
  if (check.standing == Standing::Passed) {
    out << "/>\n";
    return;
  }
  const std::string_view element = check.standing == Standing::Failed    ? "failure"
                                   : check.standing == Standing::Skipped ? "skipped"
                                                                         : "error";
  out << ">\n      <" << element << xmlAttribute("message", check.summary) << '>' << xmlText(check.detail) << "</"
      << element << ">\n    </testcase>\n";
}

}  // namespace

std::size_t Report::count(Standing standing) const {
  return static_cast<std::size_t>(
      std::count_if(checks.begin(), checks.end(), [&](const Check& check) { return check.standing == standing; }));
}

void writeJunit(std::ostream& out, const Report& report) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" << junitCounts(report) << ">\n"
      << "  <testsuite name=\"kschedctl\"" << junitCounts(report) << ">\n";
  for (const Check& check : report.checks) writeTestCase(out, check);
  if (!report.warnings.empty()) {
    out << "    <system-err>";
    for (const Warning& warning : report.warnings) out << "warning: " << xmlText(warning.message) << '\n';
    out << "</system-err>\n";
  }
  out << "  </testsuite>\n</testsuites>\n";
}

void writeGithub(std::ostream& out, const Report& report) {
  // GitHub shows ten annotations of each level for a step, and cuts a longer message.
  constexpr std::size_t kMostAnnotations = 10, kLongestMessage = 4000;
  const auto shownOf = [](std::size_t count) { return count > kMostAnnotations ? kMostAnnotations - 1 : count; };
  const std::span<const Warning> warnings = report.warnings;
  for (const Warning& warning : warnings.first(shownOf(warnings.size()))) {
    out << "::warning title=" << githubProperty(warning.code) << "::" << githubText(warning.message) << '\n';
  }
  if (warnings.size() > kMostAnnotations)
    out << "::warning::" << counted(warnings.size() - shownOf(warnings.size()), "more warning") << " in the log\n";
  const std::vector<Finding> findings = findingsOf(report);
  for (const Finding& finding : std::span(findings).first(shownOf(findings.size()))) {
    const Origin& origin = finding.first->origin;
    out << "::error ";
    if (!origin.file.empty()) out << "file=" << githubProperty(origin.file.text()) << ',';
    if (!origin.file.empty() && origin.line > 0) out << "line=" << origin.line << ',';
    std::string_view detail = finding.detail;
    if (detail.ends_with('\n')) detail.remove_suffix(1);
    out << "title=" << githubProperty(concat(finding.first->suite, ": ", finding.subject()))
        << "::" << githubText(detail.substr(0, kLongestMessage)) << '\n';
  }
  std::vector<std::string> rest;
  for (const Finding& finding : std::span(findings).subspan(shownOf(findings.size())))
    rest.push_back(finding.subject());
  if (!rest.empty())
    out << "::error title=" << counted(rest.size(), "more failure") << "::" << githubText(someOf(rest, 20)) << '\n';
}

void writeMarkdown(std::ostream& out, const Report& report) {
  const std::vector<Finding> findings = findingsOf(report);
  std::string page =
      concat("### kschedctl ", findings.empty() ? "passed" : "failed", "\n\n", markdownCode(report.headline), '\n');
  for (std::size_t i = 0; i < std::min(report.warnings.size(), kMostMarkdownWarnings); ++i) {
    page += concat("\n> Warning: ", markdownCode(report.warnings[i].message), '\n');
  }
  if (report.warnings.size() > kMostMarkdownWarnings) {
    page += concat("\n> And ", counted(report.warnings.size() - kMostMarkdownWarnings, "more warning"), ".\n");
  }
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const std::string section =
        concat("\n#### ", markdownCode(findings[i].subject()), " in ", markdownCode(findings[i].first->suite), "\n\n",
               markdownBlock(findings[i].detail));
    if (page.size() + section.size() > kMarkdownBudget) {
      page += concat("\nAnd ", counted(findings.size() - i, "more failure"), ".\n");
      break;
    }
    page += section;
  }
  out << page;
}

}  // namespace ksched::render
