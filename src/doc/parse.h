#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "doc/tree.h"

// YAML or JSON into Trees, one for each document that is not empty. Of two equal keys the last wins.
// Bad input throws InputError.
namespace ksched::doc {

// `name` stands for the file in origins.
std::vector<Tree> parseText(std::string_view text, std::string_view name = "input");
// `-` is standard input. gzip and UTF-16 are read too.
std::vector<Tree> parseFile(const std::string& path);
// The same, for a file whose documents need not all be held at once.
void forEachDocument(const std::string& path, const std::function<void(Tree)>& visit);

// As above, where there must be exactly one document.
Tree parseOneText(std::string_view text, std::string_view name = "input");
Tree parseOneFile(const std::string& path);

}  // namespace ksched::doc
