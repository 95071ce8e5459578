#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "commands/comparison/diff_sides.h"
#include "commands/comparison/expectation.h"
#include "commands/comparison/subjects.h"
#include "commands/steps/fail_on.h"
#include "diff/compare.h"
#include "render/differences.h"
#include "render/report.h"

namespace ksched::commands {

// Both sides of one `diff` command, compared. It prints nothing until asked, and changes no file.
class DiffRun {
 public:
  // It lives as long as `invocation`. A Test gives `expectation` in place of --expected.
  static const DiffRun& open(const Invocation& invocation, std::optional<Expectation> expectation = std::nullopt);
  DiffRun(const Invocation& invocation, std::optional<Expectation> expectation);
  DiffRun(const DiffRun&) = delete;
  DiffRun& operator=(const DiffRun&) = delete;

  bool differs() const;
  // Unset if the expected side is computed or observed.
  const std::optional<Expectation>& expectation() const { return expectation_; }
  // The expected Outcome once its differences are accepted.
  doc::Tree accepted() const;

  void print(Page& page, bool wide) const;
  // Members of an open object.
  void write(doc::Writer& out) const;
  render::Report report(const std::string& suite) const;
  std::string unified() const;
  Exit concludeFailOn() const { return failOn_ ? failOn_->conclude() : Exit::Done; }

 private:
  render::DiffContext makeContext() const;
  void readExpected();
  void readActual();
  void computeActual();
  void computeBothWorlds();
  void observe();
  outcome::Outcome& compute(Session& session, outcome::Detail detail);
  bool comparesDetail() const;
  bool selects(std::string_view section, std::string_view key) const;
  const api::Pod* podOf(const diff::Entry& entry) const;
  std::string whyAbsent(const diff::Entry& entry) const;

  const Invocation& invocation_;
  const DiffSubject& subject_;
  std::optional<Expectation> expectation_;
  bool isNew_ = false;          // the expectation is about to be created
  Session* session_ = nullptr;  // of the actual side; null if that is stored
  std::optional<FailOn> failOn_;
  Sides sides_;
  Twins twins_;
  diff::Options options_;
  diff::Comparison comparison_;
  render::DiffContext context_;
};

}  // namespace ksched::commands
