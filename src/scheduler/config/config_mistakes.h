#pragma once

#include <string_view>

#include "api/config.h"

namespace ksched::scheduler {

InputError configError(const Origin& origin, std::string_view text, std::string_view remedy = "");

// Each throws InputError if any mistake is one in this release.
void raiseUnknownFields(const api::ConfigMistakes& mistakes, const release::Release& release);
void raiseInvalidFields(const api::ConfigMistakes& mistakes, const release::Release& release, std::string_view context);

}  // namespace ksched::scheduler
