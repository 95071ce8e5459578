#pragma once

#include <vector>

#include "analysis/gangs/gang_explanation.h"
#include "page/page.h"

namespace ksched::render {

// `wide` adds each pending member's result and message.
void printGang(Page& page, const analysis::GangExplanation& gang, bool wide);

// The verdicts alone, those of the stuck gangs first.
void printGangVerdicts(Page& page, const std::vector<analysis::GangExplanation>& gangs);

}  // namespace ksched::render
