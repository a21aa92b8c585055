#include "check.hpp"
#include "search/hash_table.hpp"

namespace pyengine::tests {
namespace {

// Stores so many entries, and counts those that can then be found.
int entries_kept(HashTable& table, int count) {
  for (int i = 0; i < count; ++i) table.store(mix(i), 0, {.move = 7, .bound = kExact});
  int kept = 0;
  for (int i = 0; i < count; ++i) kept += table.probe(mix(i), 0).move == 7 ? 1 : 0;
  return kept;
}

TEST(a_mate_is_stored_as_a_distance_from_its_own_node) {
  HashTable table(1);
  table.store(mix(1), 4, {.score = mate_score(4, 5), .bound = kLower});
  CHECK(table.probe(mix(1), 10).score == mate_score(10, 5));
}

TEST(a_mate_is_not_replaced_by_a_deeper_guess) {
  HashTable table(1);
  table.store(mix(1), 0, {.score = mate_score(0, 5), .bound = kLower});
  table.store(mix(1), 0, {.score = 30, .depth = 20 * kPly, .bound = kExact});
  CHECK(table.probe(mix(1), 0).is_proof());
}

TEST(the_table_grows_with_the_search_up_to_its_size) {
  HashTable table(1);
  CHECK(entries_kept(table, 5'000) < 1'000);
  table.make_room(5'000);
  CHECK(entries_kept(table, 5'000) > 4'950);
  table.make_room(UINT64_MAX);
  const int kept = entries_kept(table, 500'000);
  CHECK(kept > 65'000 && kept <= (1 << 20) / 16);
}

TEST(a_smaller_search_keeps_the_entries_of_a_larger_one) {
  HashTable table(1);
  table.make_room(5'000);
  table.store(mix(1), 0, {.move = 7, .bound = kExact});
  table.make_room(10);
  CHECK(table.probe(mix(1), 0).move == 7);
}

TEST(nothing_comes_back_however_often_the_table_is_cleared) {
  HashTable table(1);
  table.store(mix(1), 0, {.move = 7, .bound = kExact});
  for (int i = 0; i < 70'000; ++i) {
    table.clear();
    CHECK(table.probe(mix(1), 0).move == kNoCell);
  }
}

}  // namespace
}  // namespace pyengine::tests
