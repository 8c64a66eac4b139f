// Drives a core through one transaction for each line of input, and watches its handshakes.
//   in:  GAP STALL RESET_AT LIMIT EAGER CHANGE_AT CHANGE_UNTIL, then the input words in hex, and
//        the changed ones unless CHANGE_AT is 0
//   out: "result CYCLES WAIT" and the output words, "reset", or "problem" and what went wrong
// A LIMIT of 0 writes a word of the program instead, and has no answer.
#include <sstream>

#include "device.h"

namespace {

struct Transaction {
  uint64_t gap;       // idle cycles before the request
  uint64_t stall;     // cycles for which the result is left waiting
  uint64_t reset_at;  // the cycle in which to reset instead; 0 for never
  uint64_t limit;
  bool eager;         // offer the next request while this one runs
  // The first and the last cycle in which the inputs are `changed`. With 0, there is no such cycle.
  uint64_t change_at, change_until;
  Words operands = Words(model::request_words), changed = operands;
};

class Bench {
 public:
  explicit Bench(Device &core) : core_(core) { reset(); }

  std::string run(const Transaction &now, const Transaction *next) {
    try {
      return transact(now, now.eager ? next : nullptr);
    } catch (Interrupted) {
      reset();
      return "reset";
    } catch (const Problem &problem) {
      reset();
      return "problem " + problem.text;
    }
  }

  void write_program(const Words &operands) {
    core_.inputs = operands;
    drive(false, false);
    core_.set(program_write_, 1);
    core_.cycle();
  }

 private:
  void drive(bool in_valid, bool out_ready) {
    core_.set(reset_, 0);
    core_.set(program_write_, 0);
    core_.set(in_valid_, in_valid);
    core_.set(out_ready_, out_ready);
  }

  void reset() {
    core_.scramble_inputs();
    drive(false, false);
    core_.set(reset_, 1);
    core_.cycle();
  }

  void cycle(bool in_valid, bool out_ready) {
    if (++elapsed_ == reset_at_) throw Interrupted{};
    drive(in_valid, out_ready);
    core_.cycle();
    for (Port result : results_)
      if (!core_.get(out_valid_) && !core_.is_zero(result))
        throw Problem{"the result ports are not zero while out_valid_o is low"};
  }

  std::string transact(const Transaction &now, const Transaction *next) {
    reset_at_ = 0;
    for (uint64_t i = 0; i < now.gap; i++) {
      core_.scramble_inputs();
      cycle(false, core_.random() % 2);
      if (core_.get(out_valid_)) throw Problem{"out_valid_o is high without a request"};
    }

    elapsed_ = 0;
    reset_at_ = now.reset_at;
    core_.inputs = now.operands;
    bool offering = true;
    uint64_t wait = 0;
    auto step = [&](bool out_ready) {
      if (!wait && elapsed_ + 1 == now.change_at) core_.inputs = now.changed;
      cycle(offering, out_ready);
      if (!wait && elapsed_ == now.change_until) core_.inputs = now.operands;
      if (!offering || !core_.get(in_ready_)) return;
      if (wait) throw Problem{"a second request was taken before the first was done"};
      wait = elapsed_;
      offering = next != nullptr;
      if (next) core_.inputs = next->operands;
      else core_.scramble_inputs();
    };
    for (step(now.stall == 0); !core_.get(out_valid_); step(now.stall == 0))
      if (elapsed_ > now.limit)
        throw Problem{"no result after " + std::to_string(now.limit) + " cycles"};
    if (!wait) throw Problem{"a result came before the request was taken"};

    // A core that copies no input takes the request in the first cycle of the result.
    core_.outputs[in_ready_.first] = 0;
    const Words result = core_.outputs;
    std::ostringstream line;
    line << "result " << elapsed_ - 1 << ' ' << wait << std::hex;
    for (uint32_t word : result) line << ' ' << word;
    for (uint64_t left = now.stall; left > 0; left--) {
      step(left == 1);
      if (core_.outputs != result) throw Problem{"the result changed before it was taken"};
    }
    return line.str();
  }

  Device &core_;
  const Port reset_ = core_.port("rst_i"), program_write_ = core_.port("program_write_i");
  const Port in_valid_ = core_.port("in_valid_i"), in_ready_ = core_.port("in_ready_o");
  const Port out_valid_ = core_.port("out_valid_o"), out_ready_ = core_.port("out_ready_i");
  const Port results_[3] = {core_.port("x_o"), core_.port("y_o"), core_.port("z_o")};
  uint64_t elapsed_ = 0, reset_at_ = 0;
};

}  // namespace

bool read(Transaction &t) {
  if (!(std::cin >> std::dec >> t.gap >> t.stall >> t.reset_at >> t.limit >> t.eager)) return false;
  std::cin >> t.change_at >> t.change_until;
  for (uint32_t &word : t.operands) std::cin >> std::hex >> word;
  if (t.change_at)
    for (uint32_t &word : t.changed) std::cin >> word;
  return true;
}

int main(int argc, char **argv) {
  Device core(argc, argv);
  Bench bench(core);
  // It reads ahead only for an eager request, so that a caller may wait for each answer.
  Transaction now, next;
  for (bool has_now = read(now); has_now; now = next) {
    const bool has_next = now.eager && read(next);
    if (now.limit == 0) bench.write_program(now.operands);
    else core.answer(bench.run(now, has_next ? &next : nullptr));
    has_now = has_next || read(next);
  }
}
