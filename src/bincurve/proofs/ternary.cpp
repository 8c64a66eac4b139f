// Simulates gates over 0, 1 and X (unknown), so that one run stands for every value of each X.
// Input: the netlist in topological order, the nets to drive and the nets to watch. Then lines of
//   STATE LIMIT DRIVEN QUIET
// where the last two have a character for each net. From that state it runs LIMIT cycles, or up to
// and including the first in which the watched nets differ from QUIET. It answers with the count,
// the watched nets in the last cycle, and the new state. State 0 is all X; equal states have one
// number. State -1 goes on from where the last line ended, and is not kept. RAMs with one write port
// may stand beside the gates. Their cells, one RAM's after the other's, are part of the state:
//   fill STATE CELLS   gives the state with that one's flip-flops, and this content
//   put CELLS          changes only the content, of state -1
//   show STATE         gives its content, and how many flip-flops are X
//   tainted 0          gives an X for each cell to which an X was written since this was last asked
#include <algorithm>
#include <cstdint>
#include <iostream>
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
std::vector<uint8_t> values;
std::vector<std::vector<int>> readers;
std::vector<uint64_t> pending;  // a bit for each gate whose inputs have changed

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
  for (int gate : readers[net]) pending[gate / 64] |= uint64_t(1) << gate % 64;
}

// A gate's readers all come after it, so one sweep is enough.
void settle() {
  for (size_t word = 0; word < pending.size(); word++) {
    while (pending[word]) {
      const Gate &gate = gates[64 * word + __builtin_ctzll(pending[word])];
      pending[word] &= pending[word] - 1;
      set(gate.output, evaluate(gate));
    }
  }
}

struct ReadPort {
  std::vector<int> address, word;
};

struct Ram {
  std::vector<int> lanes, write_address, word;
  std::vector<ReadPort> ports;
  size_t first_cell;

  size_t size() const { return word.size() << write_address.size(); }
};

std::vector<Ram> rams;
std::string cells, tainted;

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
void ram_edge(const Ram &ram, std::vector<std::pair<int, uint8_t>> &changes) {
  const size_t width = ram.word.size(), lane_width = width / ram.lanes.size();
  const long written = address_on(ram.write_address);
  auto store = [&](size_t cell, char value) {
    cells[ram.first_cell + cell] = value;
    if (value == 'X') tainted[ram.first_cell + cell] = 'X';
  };
  for (size_t bit = 0; bit < width; bit++) {
    const uint8_t enable = values[ram.lanes[bit / lane_width]];
    if (enable == 0) continue;
    if (written >= 0) store(written * width + bit, "01X"[enable == 1 ? values[ram.word[bit]] : X]);
    else
      for (size_t cell = bit; cell < ram.size(); cell += width) store(cell, 'X');
  }
  for (const ReadPort &port : ram.ports) {
    const long read = address_on(port.address);
    const bool unknown = read < 0 || (read == written && address_on(ram.lanes) != 0);
    for (size_t bit = 0; bit < width; bit++) {
      const char cell = unknown ? 'X' : cells[ram.first_cell + read * width + bit];
      changes.emplace_back(port.word[bit], cell == 'X' ? X : cell - '0');
    }
  }
}

void clock_edge() {
  static std::vector<std::pair<int, uint8_t>> changes;
  changes.clear();
  for (const Ram &ram : rams) ram_edge(ram, changes);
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
  pending.assign(gate_count / 64 + 1, 0);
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
  size_t count;
  std::cin >> count;
  rams.resize(count);
  for (Ram &ram : rams) {
    ram.lanes = read_nets(), ram.write_address = read_nets(), ram.word = read_nets();
    std::cin >> count;
    ram.ports.resize(count);
    for (ReadPort &port : ram.ports) {
      port.address = read_nets(), port.word = read_nets();
      state_nets.insert(state_nets.end(), port.word.begin(), port.word.end());
    }
    ram.first_cell = cells.size();
    cells.append(ram.size(), 'X');
  }
  tainted = cells;

  std::unordered_map<std::string, size_t> numbers;
  std::vector<const std::string *> states;
  auto number_of_state = [&] {
    const auto [entry, is_new] = numbers.emplace(show(state_nets) + cells, states.size());
    if (is_new) states.push_back(&entry->first);
    return entry->second;
  };
  number_of_state();

  auto restore = [&](const std::string &number) {
    if (number == "-1") return;
    const std::string &state = *states[std::stoul(number)];
    drive(state_nets, state);
    cells = state.substr(state_nets.size());
  };

  for (std::string first, second; std::cin >> first >> second;) {
    if (first == "fill") {
      restore(second);
      std::cin >> cells;
      std::cout << '@' << number_of_state() << std::endl;
      continue;
    }
    if (first == "put") {
      cells = second;
      std::cout << '@' << std::endl;
      continue;
    }
    if (first == "show") {
      restore(second);
      const std::string held = show(state_nets);
      std::cout << '@' << cells << ' ' << std::count(held.begin(), held.end(), 'X') << std::endl;
      continue;
    }
    if (first == "tainted") {
      std::cout << '@' << tainted << std::endl;
      tainted.assign(cells.size(), '0');
      continue;
    }
    const uint64_t limit = std::stoull(second);
    std::string inputs, quiet;
    std::cin >> inputs >> quiet;
    restore(first);
    drive(driven, inputs);
    count = 0;
    std::string seen;
    do {
      settle();
      seen = show(watched);
      clock_edge();
    } while (++count < limit && seen == quiet);
    std::cout << '@' << count << ' ' << seen << ' ' << (first == "-1" ? -1 : long(number_of_state())) << std::endl;
  }
}
