#include "evidence/patch_text.h"

#include "base/json_string.h"
#include "base/text.h"

namespace ksched {

std::string pathStep(Symbol key) { return join(split(join(split(key.text(), "~"), "~0"), "/"), "~1"); }

std::string jsonStrings(const std::vector<Symbol>& values) {
  std::vector<std::string> quoted;
  quoted.reserve(values.size());
  for (const Symbol value : values) quoted.push_back(jsonQuoted(value.text()));
  return concat('[', join(quoted, ","), ']');
}

std::string termListPath(bool anti, std::string_view list) {
  return concat("/spec/affinity/", anti ? "podAntiAffinity/" : "podAffinity/", list,
                "DuringSchedulingIgnoredDuringExecution");
}

}  // namespace ksched
