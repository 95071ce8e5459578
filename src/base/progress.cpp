#include "base/progress.h"

namespace ksched {
namespace {

std::atomic<Progress::Display*> idleDisplay = nullptr;

}  // namespace

void Progress::setDisplay(Display* display) { idleDisplay = display; }

Progress::Progress(std::string_view label, std::size_t total)
    : display_(idleDisplay.exchange(nullptr)), label_(label), total_(total) {}

Progress::~Progress() {
  if (display_ == nullptr) return;
  display_->clear();
  idleDisplay = display_;
}

}  // namespace ksched
