#pragma once

#include <string_view>

// The files of completions/. The build embeds them through completion_scripts.cpp.in.
namespace ksched::commands {

extern const std::string_view kBashCompletion;
extern const std::string_view kZshCompletion;
extern const std::string_view kFishCompletion;

}  // namespace ksched::commands
