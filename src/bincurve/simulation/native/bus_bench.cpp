// Drives a top through its bus. It takes one command a line:
//   read ADDRESS                  one access
//   write ADDRESS DATA STROBES
//   idle N                        N cycles with no access
//   wait N                        the same, but ends when irq_o is high
//   reset                         one cycle of reset
//   cut N                         a reset takes the place of the next command's Nth cycle
//   prompt FLAG                   1 for no random delays, so that time can be measured
// The answer is "done REFUSED DATA IRQ CYCLES", "reset", or "problem" and what went wrong.
#include <sstream>

#include "requesters.h"

namespace {

Outcome obey(Requester &bus, const std::string &line) {
  std::istringstream words(line);
  std::string command;
  uint64_t number = 0;
  uint32_t data = 0, strobes = 0;
  words >> command >> number >> data >> strobes;
  if (command == "read" || command == "write")
    return bus.transfer({command == "write", uint32_t(number), data, strobes});
  if (command == "reset") throw Interrupted{};
  if (command == "cut") bus.reset_at = number;
  if (command == "prompt") bus.prompt = number;
  for (bool waits = command == "wait"; (waits || command == "idle") && number > 0; number--) {
    bus.idle_cycle();
    if (waits && bus.irq()) break;
  }
  return {};
}

}  // namespace

int main(int argc, char **argv) {
  Device top(argc, argv);
  const auto bus = requester_for(top);
  for (std::string line; std::getline(std::cin, line);) {
    std::ostringstream answer;
    bus->elapsed = 0;
    try {
      const Outcome outcome = obey(*bus, line);
      answer << "done " << outcome.refused << ' ' << outcome.data << ' ' << bus->irq() << ' '
             << bus->elapsed;
    } catch (Interrupted) {
      bus->reset();
      answer << "reset";
    } catch (const Problem &problem) {
      bus->reset();
      answer << "problem " << problem.text;
    }
    if (line.rfind("cut", 0) != 0) bus->reset_at = 0;
    top.answer(answer.str());
  }
}
