#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <new>

#include "base/input_error.h"
#include "commands/cli/parse.h"
#include "commands/cli/terminal.h"

namespace {

int reportTrouble(const ksched::commands::Stream& err, std::string_view message) {
  using ksched::Text;
  err.page().line(Text("error: ", ksched::Style::Bad) + message);
  return static_cast<int>(ksched::commands::Exit::Trouble);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): any other exception is a broken invariant
  using namespace ksched::commands;
  // Ends the process quietly under `| head`, even if the parent ignores the signal.
  std::signal(SIGPIPE, SIG_DFL);
  std::ios::sync_with_stdio(false);
  showProgressBars();
  const Stream out{&std::cout, terminalAt(STDOUT_FILENO)};
  const Stream err{&std::cerr, terminalAt(STDERR_FILENO)};
  try {
    const Invocation invocation = parse({argv + 1, argv + argc}, out, err);
    const Exit status = run(invocation);
    if (!std::cout.flush()) return reportTrouble(err, "cannot write to standard output");
    // Unlike a return, this leaves `invocation` standing: freeing a large cluster piece by piece takes long.
    std::exit(static_cast<int>(status));
  } catch (const ksched::InputError& error) {
    return reportTrouble(err, error.what());
  } catch (const std::bad_alloc&) {
    return reportTrouble(err, "out of memory");
  }
}
