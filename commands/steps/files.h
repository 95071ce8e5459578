#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "doc/text_writer.h"

// Failures throw InputError.
namespace ksched::commands {

std::string readFile(const std::string& path);

// Whether it is a regular file that is not empty.
bool hasContent(const std::string& path);

// A file holds either its old content or all of the new, whatever happens. It keeps its permissions, a link to it
// stays a link, and missing folders are made. A device, a pipe or /dev/stdout is written to as it is.
void writeFile(const std::string& path, std::string_view content);
// The same for content that is made a part at a time.
using Content = std::function<void(const doc::Sink& sink)>;
void streamFile(const std::string& path, const Content& content);

}  // namespace ksched::commands
