#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "doc/writer.h"

namespace ksched::doc {

enum class Format : std::uint8_t { Json, CompactJson, Yaml };

// Appends to `out`. All but CompactJson end in a newline.
std::unique_ptr<Writer> makeWriter(Format format, std::string& out);

// Takes the next bytes of an output.
using Sink = std::function<void(std::string_view bytes)>;

// Hands the document to `sink` a part at a time, so that a large one is never whole in memory.
void stream(Format format, const std::function<void(Writer&)>& write, const Sink& sink);

std::string toString(const Tree& tree, Format format = Format::CompactJson);

}  // namespace ksched::doc
