#include "commands/comparison/diff_flags.h"

#include <algorithm>
#include <array>

#include "base/input_error.h"
#include "commands/steps/flags.h"
#include "commands/steps/inputs.h"
#include "commands/steps/replays.h"

namespace ksched::commands {
namespace {

bool isAmong(const Flags& flags, const Flag& flag) {
  return std::any_of(flags.begin(), flags.end(), [&](const Flag& other) { return other.name == flag.name; });
}

}  // namespace

void checkDiffFlags(const Invocation& invocation, bool hasExpectation) {
  const Flags& flags = invocation.command->flags;
  const bool hasSecondWorld =
      invocation.has(kAgainstVersion) || invocation.has(kAgainstConfig) || invocation.has(kAgainstFile);
  const std::array sources{hasExpectation, hasSecondWorld, invocation.has(kObserved)};
  if (std::count(sources.begin(), sources.end(), true) != 1) {
    throw InputError(concat("say what to compare with, in one way: --expected FILE, ",
                            isAmong(flags, kObserved) ? "--observed, " : "",
                            "or --against-version, --against-config or --against-file"));
  }
  if (invocation.has(kUpdate) && !hasExpectation) throw InputError("--update needs --expected FILE");
  // A stored Outcome is not computed again, so any other flag would be passed over.
  const Flags withStored = {kExpected, kActual,    kExact,         kUpdate, kEach,
                            kDetail,   kNamespace, kAllNamespaces, kOutput, kJunit};
  for (const Flag& flag : flags) {
    if (!isAmong(withStored, flag)) invocation.allowOneOf({kActual, flag});
  }
  // --observed looks at the snapshot as it is, and a status holds only some of an Outcome's fields.
  for (const Flag& flag : Flags{kFailOn, kExact} + replayFlags()) invocation.allowOneOf({kObserved, flag});
  checkStandardInput(invocation);
}

}  // namespace ksched::commands
