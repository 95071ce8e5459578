#pragma once

#include <memory>
#include <string_view>

#include "analysis/gangs/gang_explanation.h"
#include "analysis/pods/explanation.h"
#include "doc/tree.h"
#include "doc/writer.h"
#include "evidence/evidence.h"

// All that the text of `explain` says, as the field `explanation` of an entry.
namespace ksched::render {

std::shared_ptr<const doc::Tree> dataOf(const analysis::Explanation& explanation);
std::shared_ptr<const doc::Tree> dataOf(const analysis::GangExplanation& gang);

// The members that every explanation has.
void writeVerdict(doc::Writer& out, std::string_view headline, std::string_view cause, const Background& background);

}  // namespace ksched::render
