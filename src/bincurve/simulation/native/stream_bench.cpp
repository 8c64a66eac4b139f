// Sends packets to a top's AXI4-Stream port, takes its answers, and watches both handshakes.
//   queue COUNT WORD...     a packet to send after those before it, in hex; this has no reply
//   pace OFFERS TAKES       in how many of a hundred cycles it offers a new word, and is ready for one
//   hold PORT VALUE         any other input keeps this value
//   run ANSWERS LIMIT       until this many answers have come, or no packet moves for LIMIT cycles
//   wait CYCLES
//   reset                   for one cycle; it drops what is not yet sent
// A reply is "problem" and what went wrong, or "done" and these, each after a semicolon:
//   job CYCLE               in which a packet was first offered
//   answer CYCLE WORD...    likewise
#include <deque>
#include <sstream>

#include "device.h"

namespace {

class Bench {
 public:
  explicit Bench(Device &top) : top_(top) { reset(); }

  std::string obey(const std::string &command) {
    events_.str("");
    try {
      if (command == "pace") std::cin >> offers_ >> takes_;
      else if (command == "hold") hold();
      else if (command == "run") run();
      else if (command == "wait") wait();
      else reset();
    } catch (const Problem &problem) {
      reset();
      return "problem " + problem.text;
    }
    return "done" + events_.str();
  }

  void queue() {
    size_t count;
    std::cin >> count >> std::hex;
    for (size_t index = 0; index < count; index++) {
      uint32_t data;
      std::cin >> data;
      unsent_.push_back({data, index == 0, index + 1 == count});
    }
    std::cin >> std::dec;
  }

 private:
  struct Word {
    uint32_t data;
    bool first, last;
  };

  void hold() {
    std::string name;
    uint32_t value;
    std::cin >> name >> value;
    top_.set(top_.port(name), value);
  }

  void run() {
    uint64_t wanted, limit;
    std::cin >> wanted >> limit;
    answers_ = 0;
    for (last_transfer_ = now_; answers_ < wanted && now_ - last_transfer_ <= limit;) cycle();
  }

  void wait() {
    uint64_t cycles;
    for (std::cin >> cycles; cycles; cycles--) cycle();
  }

  void reset() {
    unsent_.clear();
    answer_.clear();
    is_offering_ = was_stalled_ = false;
    top_.set(in_valid_, 0);
    top_.set(reset_, 1);
    top_.cycle();
    top_.set(reset_, 0);
    now_++;
  }

  bool chance(unsigned percent) { return top_.random() % 100 < percent; }

  void cycle() {
    if (!is_offering_ && !unsent_.empty() && chance(offers_)) {
      is_offering_ = true;
      if (unsent_.front().first) events_ << ";job " << std::dec << now_;
    }
    // The lines carry noise while nothing is offered.
    top_.set(in_valid_, is_offering_);
    top_.set(in_data_, is_offering_ ? unsent_.front().data : uint32_t(top_.random()));
    top_.set(in_last_, is_offering_ ? unsent_.front().last : chance(50));
    const bool is_ready = chance(takes_);
    top_.set(out_ready_, is_ready);
    top_.cycle();
    if (is_offering_ && top_.get(in_ready_)) {
      unsent_.pop_front();
      is_offering_ = false;
      last_transfer_ = now_;
    }
    watch_answers(is_ready);
    now_++;
  }

  void watch_answers(bool is_ready) {
    const bool is_valid = top_.get(out_valid_);
    const Word word = {top_.get(out_data_), answer_.empty(), top_.get(out_last_) != 0};
    if (was_stalled_ && !(is_valid && word.data == stalled_.data && word.last == stalled_.last))
      throw Problem{"a word of an answer changed before it was taken"};
    if (is_valid && word.first && !was_stalled_) answer_began_ = now_;
    was_stalled_ = is_valid && !is_ready;
    stalled_ = word;
    if (!is_valid || !is_ready) return;
    answer_.push_back(word.data);
    if (answer_.size() > kMostWords) throw Problem{"an answer does not end"};
    if (!word.last) return;
    events_ << ";answer " << std::dec << answer_began_ << std::hex;
    for (uint32_t data : answer_) events_ << ' ' << data;
    answer_.clear();
    answers_++;
    last_transfer_ = now_;
  }

  static constexpr size_t kMostWords = 1000;

  Device &top_;
  const Port reset_ = top_.port("rst_i");
  const Port in_valid_ = top_.port("s_axis_tvalid"), in_ready_ = top_.port("s_axis_tready");
  const Port in_data_ = top_.port("s_axis_tdata"), in_last_ = top_.port("s_axis_tlast");
  const Port out_valid_ = top_.port("m_axis_tvalid"), out_ready_ = top_.port("m_axis_tready");
  const Port out_data_ = top_.port("m_axis_tdata"), out_last_ = top_.port("m_axis_tlast");
  unsigned offers_ = 100, takes_ = 100;
  std::deque<Word> unsent_;
  Words answer_;
  Word stalled_{};
  bool is_offering_ = false, was_stalled_ = false;
  uint64_t now_ = 0, last_transfer_ = 0, answer_began_ = 0, answers_ = 0;
  std::ostringstream events_;
};

}  // namespace

int main(int argc, char **argv) {
  Device top(argc, argv);
  Bench bench(top);
  for (std::string command; std::cin >> command;) {
    if (command == "queue") bench.queue();
    else top.answer(bench.obey(command));
  }
}
