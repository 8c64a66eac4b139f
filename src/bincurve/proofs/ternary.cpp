// Simulates gates over 0, 1 and X (unknown), so that one run stands for every value of each X.
// Input: the netlist in topological order, the nets to drive and the nets to watch. Then lines of
//   STATE LIMIT DRIVEN QUIET
// where the last two have a character for each net. From that state it runs LIMIT cycles, or up to
// and including the first in which the watched nets differ from QUIET. It answers with the count,
// the watched nets in the last cycle, and the new state. State 0 is all X; equal states have one
// number. A RAM with one write port and two read ports may stand beside the gates; then
//   fill CELLS     gives the state with that content, and X in every flip-flop
//   show STATE     gives its content
#include <cstdint>
#include <iostream>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

constexpr uint8_t X = 2;
enum Kind { BUF, NOT, AND, OR, XOR, XNOR, MUX };

struct Gate {
  int kind, output, a, b, select;
};

std::vector<Gate> gates;
std::vector<std::pair<int, int>> flip_flops;  // Q, D
std::vector<uint8_t> values, queued;
std::vector<std::vector<int>> readers;
std::priority_queue<int, std::vector<int>, std::greater<int>> pending;

uint8_t evaluate(const Gate &gate) {
  const uint8_t a = values[gate.a], b = values[gate.b], select = values[gate.select];
  const bool unknown = a == X || b == X;
  switch (gate.kind) {
    case NOT: return a == X ? X : !a;
    case AND: return a == 0 || b == 0 ? 0 : unknown ? X : 1;
    case OR: return a == 1 || b == 1 ? 1 : unknown ? X : 0;
    case XOR: return unknown ? X : a ^ b;
    case XNOR: return unknown ? X : a == b;
    case MUX: return select == X ? (a == b ? a : X) : select ? b : a;
    default: return a;
  }
}

void set(int net, uint8_t value) {
  if (values[net] == value) return;
  values[net] = value;
  for (int gate : readers[net]) {
    if (!queued[gate]) pending.push(gate);
    queued[gate] = true;
  }
}

void settle() {
  while (!pending.empty()) {
    const int gate = pending.top();
    pending.pop();
    queued[gate] = false;
    set(gates[gate].output, evaluate(gates[gate]));
  }
}

struct Ram {
  std::vector<int> lanes, write_address, word, read_address[2], read_word[2];
  std::string cells;
} ram;

// -1 if a bit of it is X.
long address_on(const std::vector<int> &nets) {
  long address = 0;
  for (size_t bit = 0; bit < nets.size(); bit++) {
    if (values[nets[bit]] == X) return -1;
    address |= long(values[nets[bit]]) << bit;
  }
  return address;
}

// A word that is read in the cycle of its write is X.
void ram_edge(std::vector<std::pair<int, uint8_t>> &changes) {
  const size_t width = ram.word.size(), lane_width = width / ram.lanes.size();
  const long written = address_on(ram.write_address);
  for (size_t bit = 0; bit < width; bit++) {
    const uint8_t enable = values[ram.lanes[bit / lane_width]];
    const char value = "01X"[values[ram.word[bit]]];
    if (enable == 1 && written >= 0) ram.cells[written * width + bit] = value;
    else if (enable != 0)
      for (size_t cell = bit; cell < ram.cells.size(); cell += width) ram.cells[cell] = 'X';
  }
  for (int port = 0; port < 2; port++) {
    const long read = address_on(ram.read_address[port]);
    const bool unknown = read < 0 || (read == written && address_on(ram.lanes) != 0);
    for (size_t bit = 0; bit < width; bit++) {
      const char cell = unknown ? 'X' : ram.cells[read * width + bit];
      changes.emplace_back(ram.read_word[port][bit], cell == 'X' ? X : cell - '0');
    }
  }
}

void clock_edge() {
  static std::vector<std::pair<int, uint8_t>> changes;
  changes.clear();
  if (!ram.lanes.empty()) ram_edge(changes);
  for (auto [q, d] : flip_flops)
    if (values[q] != values[d]) changes.emplace_back(q, values[d]);
  for (auto [q, value] : changes) set(q, value);
}

std::string show(const std::vector<int> &nets) {
  std::string text;
  for (int net : nets) text += "01X"[values[net]];
  return text;
}

void drive(const std::vector<int> &nets, const std::string &text) {
  for (size_t i = 0; i < nets.size(); i++) set(nets[i], text[i] == 'X' ? X : text[i] - '0');
}

std::vector<int> read_nets() {
  size_t count;
  std::cin >> count;
  std::vector<int> nets(count);
  for (int &net : nets) std::cin >> net;
  return nets;
}

void read_netlist() {
  size_t nets, gate_count, flip_flop_count;
  std::cin >> nets >> gate_count >> flip_flop_count;
  values.assign(nets, X);
  readers.resize(nets);
  gates.resize(gate_count);
  queued.assign(gate_count, false);
  flip_flops.resize(flip_flop_count);
  for (size_t i = 0; i < gate_count; i++) {
    Gate &gate = gates[i];
    std::cin >> gate.kind >> gate.output >> gate.a >> gate.b >> gate.select;
    for (int net : {gate.a, gate.b, gate.select}) readers[net].push_back(i);
  }
  for (auto &[q, d] : flip_flops) std::cin >> q >> d;
  set(0, 0);
  set(1, 1);
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  read_netlist();
  const std::vector<int> driven = read_nets(), watched = read_nets();
  std::vector<int> state_nets;
  for (auto [q, d] : flip_flops) state_nets.push_back(q);
  ram.lanes = read_nets(), ram.write_address = read_nets(), ram.word = read_nets();
  for (int port = 0; port < 2; port++) {
    ram.read_address[port] = read_nets(), ram.read_word[port] = read_nets();
    state_nets.insert(state_nets.end(), ram.read_word[port].begin(), ram.read_word[port].end());
  }
  ram.cells.assign(ram.word.size() << ram.write_address.size(), 'X');

  std::unordered_map<std::string, size_t> numbers;
  std::vector<const std::string *> states;
  auto number_of_state = [&] {
    const auto [entry, is_new] = numbers.emplace(show(state_nets) + ram.cells, states.size());
    if (is_new) states.push_back(&entry->first);
    return entry->second;
  };
  number_of_state();

  for (std::string first, second; std::cin >> first >> second;) {
    if (first == "fill") {
      drive(state_nets, *states[0]);
      ram.cells = second;
      std::cout << '@' << number_of_state() << std::endl;
      continue;
    }
    if (first == "show") {
      std::cout << '@' << states[std::stoul(second)]->substr(state_nets.size()) << std::endl;
      continue;
    }
    const std::string &state = *states[std::stoul(first)];
    const uint64_t limit = std::stoull(second);
    std::string inputs, quiet;
    std::cin >> inputs >> quiet;
    drive(state_nets, state);
    ram.cells = state.substr(state_nets.size());
    drive(driven, inputs);
    uint64_t count = 0;
    std::string seen;
    do {
      settle();
      seen = show(watched);
      clock_edge();
    } while (++count < limit && seen == quiet);
    std::cout << '@' << count << ' ' << seen << ' ' << number_of_state() << std::endl;
  }
}
