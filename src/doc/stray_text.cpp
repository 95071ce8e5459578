#include "doc/stray_text.h"

#include <algorithm>

namespace ksched::doc {
namespace {

bool startsWithAny(std::string_view line, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [line](std::string_view start) { return line.starts_with(start); });
}

bool isPromptLine(std::string_view line) {
  const std::size_t program = std::min(line.find("kubectl "), line.find("helm "));
  return startsWithAny(line, {"$ ", "% ", "PS "}) || (program < line.find(": ") && !line.starts_with('-'));
}

// "E1225 12:00:00.000000 ..."
bool isKlogLine(std::string_view line) {
  return line.find_first_of("EWI") == 0 && line.find_first_not_of(kDigits, 1) == 5 && line.find(':') == 8;
}

std::string_view strayTextIn(std::string_view line) {
  if (line.find("\x1b[") != std::string_view::npos)
    return "has a terminal's colour codes; save the output without colour";
  if (startsWithAny(line, {" ", "\t", "#", "{", "[{", "\""})) return "";
  if (startsWithAny(line, {"NAME: ", "LAST DEPLOYED: ", "HOOKS:", "MANIFEST:", "NOTES:"})) {
    return "is from the report of `helm install --dry-run`; use `helm template`";
  }
  if (startsWithAny(line, {"Pulled: ", "Digest: sha256:"})) return "is helm's note that it pulled the chart; remove it";
  if (startsWithAny(line, {"level=", "time="}) || line.find(": [debug] ") != std::string_view::npos) {
    return "is a log line, as helm writes to standard error; save the output without 2>&1";
  }
  if (startsWithAny(line,
                    {"Warning: ", "WARNING: ", "Error from server", "error: ", "Error: ", "No resources found"}) ||
      isKlogLine(line)) {
    return "is a message that kubectl or helm wrote to standard error; save the output without 2>&1";
  }
  return isPromptLine(line) ? "is a shell's prompt or a command; keep only the output" : "";
}

}  // namespace

void refuseStrayText(std::string_view text, Origin start) {
  for (const std::string_view line : split(text, "\n")) {
    if (const std::string_view what = strayTextIn(line); !what.empty()) {
      throw InputError(start, concat("this line ", what));
    }
    ++start.line;
  }
}

}  // namespace ksched::doc
