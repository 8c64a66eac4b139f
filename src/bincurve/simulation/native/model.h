// The compiled harness module, whichever simulator compiled it. model.cpp is built for each
// design; the benches see only this header, and so are built once.
#pragma once

#include <cstddef>
#include <cstdint>

namespace model {

extern const size_t request_words, response_words;

void open(const char *waves_path);
void evaluate(bool clock, const uint32_t *request, uint32_t *response);
void flush_waves();

}  // namespace model
