#include "plugins/dra/evidence/selector_failure.h"

#include "base/phrases.h"
#include "base/text.h"
#include "plugins/dra/evidence/claim_edits.h"
#include "plugins/dra/evidence/device_proposals.h"

namespace ksched::plugins::dra {
namespace {

class SelectorFailure final : public Cause {
 public:
  SelectorFailure(const Cycle& cycle, const Option& option, const PoolDevice& sample, cel::Answer answer)
      : Cause(Topic::Other),
        cycle_(cycle),
        option_(option),
        sample_(sample),
        selector_(option.firstRefusal(sample)),
        answer_(std::move(answer)),
        key_(answer_.missingKey().value_or("")) {}

  std::string label(Obstacles /*obstacles*/) const override {
    const std::optional<std::size_t> own = option_.ownSelector(selector_);
    const std::string selector =
        own ? concat("selector #", *own, " of ", requestTitle(option_))
            : concat("selector #", selector_, " of DeviceClass ", option_.demand->deviceClassName);
    if (answer_.kind == cel::Answer::Kind::NotModelled) {
      return concat(selector, " has CEL that is not modelled: ", answer_.text);
    }
    const std::vector<Respelling> near = respellings();
    if (!near.empty() && near[0].typed != key_) {
      return concat(selector, " looks for ", key_, " in the domain ", near[0].typed, ", not in ", near[0].meant);
    }
    return key_.empty() ? concat(selector, " fails with ", goQuoted(answer_.text))
                        : concat(selector, " reads ", key_, ", which a device lacks");
  }
  std::string stops(const Stopped& stopped) const override { return label(stopped.obstacles); }

  bool endsCycle() const override { return true; }

  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    out.sentences.push_back(concat("The selector is ", onOneLine(expression())));
    if (answer_.kind == cel::Answer::Kind::NotModelled) return;
    std::vector<std::string> names;
    for (const auto& entry : sample_.spec->attributes) names.push_back(entry.first.str());
    for (const auto& entry : sample_.spec->capacity) names.push_back(entry.first.str());
    out.sentences.push_back(concat("It fails on ", toString(sample_.id),
                                   key_.empty() || names.empty() ? "" : ", which has " + someOf(names, 8),
                                   ". One such device fails the whole attempt, whatever other nodes offer."));
  }

  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    proposeRemakingClaim(cycle_.cluster, cycle_.pod, *option_.claim, out);
    if (answer_.kind == cel::Answer::Kind::NotModelled) return;
    for (const Respelling& change : respellings()) proposeRespelling(cycle_, option_, selector_, change, out);
    if (!key_.empty()) proposeGuard(cycle_, option_, selector_, {sample_.id.driver.text(), key_}, out);
    proposeDroppingSelector(cycle_, option_, selector_, out);
  }

 private:
  std::string_view expression() const { return option_.selectors[selector_]->expression().text(); }
  std::vector<Respelling> respellings() const {
    return key_.empty() ? std::vector<Respelling>() : respellKey(expression(), key_, sample_);
  }

  const Cycle& cycle_;
  const Option& option_;
  const PoolDevice& sample_;
  std::size_t selector_;
  cel::Answer answer_;
  std::string key_;  // that the device lacks, if that is the error
};

}  // namespace

void explainSelectorFailure(const Cycle& cycle, const Option& option, const PoolDevice& device, Evidence& out) {
  const std::size_t selector = option.firstRefusal(device);
  cel::Answer answer = option.selectors[selector]->answer(device);
  const Symbol subject(concat(option.claim->metadata.name, ' ', option.name, ' ', answer.text));
  out.add<SelectorFailure>({subject, selector}, {.shortfall = 0.1}, cycle, option, device, std::move(answer));
}

}  // namespace ksched::plugins::dra
