#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "doc/writer.h"

namespace ksched::doc {

enum class Format : std::uint8_t { Json, CompactJson, Yaml };

// Appends to `out`, which the caller may drain at any time. All but CompactJson end in a newline.
std::unique_ptr<Writer> makeWriter(Format format, std::string& out);

std::string toString(const Tree& tree, Format format = Format::CompactJson);

}  // namespace ksched::doc
