#pragma once

#include <string>
#include <string_view>

namespace ksched::doc {

// A short cut for the YAML that programs print, at a tenth of libyaml's cost: one document of block maps and lists,
// with plain, quoted and literal scalars. It gives the bytes that transcode() would. For any other text, valid or not,
// it returns false and leaves rubbish in `json`. `yaml` is UTF-8.
bool transcodePrinted(std::string_view yaml, std::string& json);

}  // namespace ksched::doc
