#include <gmock/gmock.h>

#include <algorithm>

#include "diff/compare.h"
#include "diff/update.h"
#include "diff/validate.h"
#include "doc/parse.h"
#include "doc/rewrite.h"
#include "doc/text_writer.h"
#include "render/write_outcome.h"
#include "support/random_cluster.h"
#include "support/world.h"

namespace ksched {
namespace {

constexpr std::uint64_t kExpectedFileSeeds = 9;

doc::Tree detailedOutcome(std::uint64_t seed) {
  test::World world(test::RandomCluster(seed).snapshot());
  return render::toTree(scheduler::scheduleAll(world.scheduler, world.cluster, outcome::Detail::Full));
}

bool anyDifference(const doc::Tree& expected, const doc::Tree& actual, const diff::Options& options) {
  const diff::Comparison entries = diff::compare(expected, actual, options);
  return std::any_of(entries.begin(), entries.end(), [](const diff::Entry& entry) { return entry.differs(); });
}

// Leaves out some members at every depth, but never all.
void thinOut(doc::Tree& value, Random& random) {
  if (!value.isObject()) return;
  std::vector<doc::Tree>& members = value.children();
  for (std::size_t i = members.size(); i-- > 0;) {
    thinOut(members[i], random);
    if (members.size() > 1 && random.below(3) == 0) members.erase(members.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

TEST(ExpectedFiles, AnOutcomeHasNoDifferenceFromItsOwnText) {
  for (std::uint64_t seed = 0; seed < kExpectedFileSeeds; ++seed) {
    const doc::Tree outcome = detailedOutcome(seed);
    for (const doc::Format format : {doc::Format::Yaml, doc::Format::Json}) {
      const doc::Tree read = doc::parseOneText(toString(outcome, format));
      diff::validateExpected(read);
      EXPECT_FALSE(anyDifference(read, outcome, {.exact = true})) << "seed " << seed;
    }
  }
}

TEST(ExpectedFiles, AnUpdatedFileAgreesKeepsItsCommentAndThenStays) {
  for (std::uint64_t seed = 0; seed < kExpectedFileSeeds; ++seed) {
    Random random(seed);
    doc::Tree stated = detailedOutcome(seed);
    thinOut(*stated.find("pods"), random);
    const doc::Tree actual = detailedOutcome(seed + 1);
    for (const diff::View view : {diff::View::Diagnosis, diff::View::Plugins, diff::View::Outcome}) {
      const diff::Options options{.view = view, .exact = seed % 3 == 0};
      const std::string head = seed % 2 == 0 ? "# kept\n" : "";
      const std::string before = head + toString(stated, head.empty() ? doc::Format::Json : doc::Format::Yaml);
      SCOPED_TRACE(concat("seed ", seed, ":\n", before));
      EXPECT_TRUE(anyDifference(stated, actual, options));

      const std::string after = doc::rewritten(before, "file", 0, diff::updated(stated, actual, options));
      const doc::Tree read = doc::parseOneText(after);
      EXPECT_NO_THROW(diff::validateExpected(read)) << after;
      EXPECT_FALSE(anyDifference(read, actual, options)) << after;
      EXPECT_THAT(after, testing::StartsWith(head));
      EXPECT_EQ(doc::rewritten(after, "file", 0, diff::updated(read, actual, options)), after);
    }
  }
}

}  // namespace
}  // namespace ksched
