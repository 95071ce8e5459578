#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/input_error.h"
#include "doc/yaml_events.h"

// What to say of bad YAML. Lines count from 0, as libyaml's do.
namespace ksched::doc {

// Text copied from a web page has these.
inline constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
inline constexpr std::string_view kNoBreakCause =
    "this line has a no-break space (U+00A0); YAML takes only plain spaces";

struct YamlText {
  std::string_view bytes;
  Origin start;

  Origin originAt(std::size_t line) const { return {start.file, start.line + static_cast<std::uint32_t>(line)}; }
};

// Gives `cause`, unless a common slip near that line says more.
InputError yamlErrorAt(const YamlText& text, std::size_t line, const std::string& cause);

// Why the events could not advance.
InputError yamlSyntaxError(const YamlText& text, const YamlEvents& events);

}  // namespace ksched::doc
