// The other end of a top's serial line. It takes one command a line:
//   exchange BIT_CYCLES WANTED PATIENCE BYTE...   sends the bytes, and then listens until it has WANTED
//                                                 bytes or PATIENCE cycles have passed
// The answer is "received", and each byte that came meanwhile. BIT_CYCLES need not be a whole number.
#include <sstream>

#include "device.h"

namespace {

class Line {
 public:
  double bit_cycles = 8;
  std::vector<unsigned> received;

  explicit Line(Device &top) : top_(top) {
    top_.set(rx_, 1);
    top_.set(reset_, 1);
    for (int n = 0; n < 3; n++) top_.cycle();
    top_.set(reset_, 0);
  }

  void send(unsigned byte) {
    const unsigned bits = 0x200 | byte << 1;
    for (uint64_t time = 0; time < 10 * bit_cycles; time++) cycle(bits >> int(time / bit_cycles) & 1);
  }

  void cycle(bool level) {
    top_.set(rx_, level);
    top_.cycle();
    listen(top_.get(tx_));
  }

 private:
  // It samples the middle of each bit, the stop bit last.
  void listen(bool level) {
    if (next_bit_ == 0 && !level) next_bit_ = 1, time_ = 0, byte_ = 0;
    if (next_bit_ == 0 || ++time_ < (next_bit_ + 0.5) * bit_cycles) return;
    byte_ |= level << (next_bit_ - 1);
    if (++next_bit_ < 10) return;
    if (level) received.push_back(byte_ & 0xFF);
    next_bit_ = 0;
  }

  Device &top_;
  const Port reset_ = top_.port("rst_i"), rx_ = top_.port("uart_rx_i"), tx_ = top_.port("uart_tx_o");
  unsigned next_bit_ = 0, time_ = 0, byte_ = 0;
};

}  // namespace

int main(int argc, char **argv) {
  Device top(argc, argv);
  Line line(top);
  for (std::string text; std::getline(std::cin, text);) {
    std::istringstream words(text);
    std::string command, answer = "received";
    uint64_t wanted = 0, patience = 0;
    words >> command >> line.bit_cycles >> wanted >> patience;
    for (unsigned byte; words >> byte;) line.send(byte);
    for (; patience > 0 && line.received.size() < wanted; patience--) line.cycle(true);
    for (unsigned byte : line.received) answer += " " + std::to_string(byte);
    line.received.clear();
    top.answer(answer);
  }
}
