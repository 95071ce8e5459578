#pragma once

#include "page/page.h"

namespace ksched::commands {

// What the file descriptor leads to. Honours NO_COLOR and TERM=dumb.
Terminal terminalAt(int descriptor);

// If standard error is a terminal, shows there the Progress of work that takes long, and wipes it on Ctrl-C.
void showProgressBars();

}  // namespace ksched::commands
