#include "doc/yaml_errors.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/utf8.h"
#include "doc/json_text.h"

namespace ksched::doc {
namespace {

std::string_view lineNumbered(std::string_view text, std::size_t line) {
  for (; line > 0 && !text.empty(); --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return text.substr(0, text.find('\n'));
}

// Those that are wrong on any line.
std::string_view certainSlipIn(std::string_view line) {
  const std::string_view content = trimmed(line);
  if (content.starts_with("```")) return "this is a Markdown fence; keep only what is inside it";
  if (content.starts_with("//") || content.starts_with("/*")) return "only # starts a comment";
  if (content.starts_with("<<<<<<<")) return "this is the mark of a merge conflict";
  return line.find(kNoBreakSpace) != std::string_view::npos ? kNoBreakCause : "";
}

// Those that can be valid, and so are blamed only on the line that failed.
std::string_view likelySlipIn(std::string_view line) {
  if (line.find("{{") != std::string_view::npos) return "this is a template; render it first, as with `helm template`";
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  // JSON may be indented with tabs.
  const bool isJson = line.find_first_of("\"{}[]") == indent.size();
  if (isJson || indent.find('\t') == std::string_view::npos) return "";
  return "a tab indents this line; YAML takes only spaces";
}

}  // namespace

InputError yamlErrorAt(const YamlText& text, std::size_t line, const std::string& cause) {
  // A line can be wrong in a way that shows only on the next, and a heading only further down.
  for (const std::size_t suspect : {line, line - std::min<std::size_t>(line, 1), std::size_t{0}}) {
    const std::string_view source = lineNumbered(text.bytes, suspect);
    if (trimmed(source).starts_with('#')) continue;
    std::string_view slip = certainSlipIn(source);
    if (slip.empty() && suspect == line) slip = likelySlipIn(source);
    if (!slip.empty()) return {text.originAt(suspect), std::string(slip)};
  }
  return {text.originAt(line), cause};
}

InputError yamlSyntaxError(const YamlText& text, const YamlEvents& events) {
  const yaml_parser_t& parser = events.parser();
  const std::string_view yaml = text.bytes;
  const std::size_t line = parser.error == YAML_READER_ERROR ? countNewlines(yaml.substr(0, parser.problem_offset))
                                                             : parser.problem_mark.line;
  std::string cause = parser.problem;
  if (parser.context != nullptr) {
    cause += concat(' ', parser.context);
    if (parser.context_mark.line != line) cause += concat(" from line ", text.originAt(parser.context_mark.line).line);
  }
  const auto characters = std::ssize(yaml) - std::ranges::count_if(yaml, continuesCharacter);
  const bool atEnd = std::cmp_equal(parser.problem_mark.index, characters);
  const bool inQuotes = cause.starts_with("found unexpected end of stream");
  if (!atEnd || (parser.flow_level == 0 && !inQuotes)) return yamlErrorAt(text, line, cause);
  if (!inQuotes) cause = "the text ends before its brackets are closed";
  const std::size_t lastLine = countNewlines(yaml.substr(0, yaml.find_last_not_of(kWhiteSpace)));
  return {text.originAt(lastLine), cause + "; was the file cut off?"};
}

}  // namespace ksched::doc
