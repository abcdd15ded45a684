// The mean kill turn under best play of the deck in examples/cards/aggro.toml, written for that deck alone.
// usage: aggro TURNS LIFE SIGILS STANDARDS RECRUITS RAIDERS CAPTAINS CHAMPIONS
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>

enum Kind { SIGIL, STANDARD, RECRUIT, RAIDER, CAPTAIN, CHAMPION, KINDS };
constexpr int HAND = 7, TRANSMUTES = 5, VOLLEY_COST = 2, VOLLEY_DAMAGE = 4;
using Cards = std::array<int, KINDS>;
using Key = std::array<std::uint64_t, 2>;

struct State {
  Cards deck{}, hand{};
  int turn = 1, power = 0, attack = 0, damage = 0;

  Key key() const {
    std::uint64_t cards = 0;
    for (int kind = 0; kind < KINDS; ++kind) cards = cards << 10 | deck[kind] << 5 | hand[kind];
    return {cards, std::uint64_t(((turn << 5 | power) << 8 | attack) << 8 | damage)};
  }
};

struct Mix {
  std::size_t operator()(const Key& key) const noexcept {
    return (key[0] + key[1] * 0xD6E8FEB86659FD93) * 0x2545F4914F6CDD1D >> 8;
  }
};

static int last_turn, life;
static std::unordered_map<Key, double, Mix> known;

static double main_phase(const State& state);

static double next_turn(State state) {
  state.damage += state.attack;
  if (++state.turn > last_turn || state.damage >= life) return state.turn;
  const Key key = state.key();
  if (auto found = known.find(key); found != known.end()) return found->second;
  double total = 0;
  int cards = 0;
  for (int kind = 0; kind < KINDS; ++kind) {
    const int copies = state.deck[kind];
    if (!copies) continue;
    --state.deck[kind], ++state.hand[kind];
    total += copies * main_phase(state);
    ++state.deck[kind], --state.hand[kind];
    cards += copies;
  }
  return known[key] = total / cards;
}

// Every way to spend on units of kind `kind` and below that leaves too little for any card in hand.
template <int kind>
static double cast_units(State& state, int mana, int cheapest_held) {
  if constexpr (kind < RECRUIT) {
    return mana < cheapest_held ? next_turn(state) : 1e9;
  } else {
    constexpr int cost = kind - RECRUIT + 1;
    const int held = state.hand[kind], most = std::min(held, mana / cost);
    double best = 1e9;
    for (int cast = kind == RECRUIT ? most : 0; cast <= most; ++cast) {
      state.hand[kind] = held - cast, state.attack += cast * cost;
      const int cheapest = cast < held ? std::min(cheapest_held, cost) : cheapest_held;
      best = std::min(best, cast_units<kind - 1>(state, mana - cast * cost, cheapest));
      state.attack -= cast * cost;
    }
    state.hand[kind] = held;
    return best;
  }
}

static double spend(State state, int mana) {
  int volleys = state.power >= TRANSMUTES ? state.hand[STANDARD] : 0;
  if (state.damage + VOLLEY_DAMAGE * std::min(volleys, mana / VOLLEY_COST) >= life) return state.turn;
  double best = 1e9;
  for (;; --volleys, --state.hand[STANDARD], state.damage += VOLLEY_DAMAGE, mana -= VOLLEY_COST) {
    best = std::min(best, cast_units<CHAMPION>(state, mana, volleys ? VOLLEY_COST : 99));
    if (!volleys || mana < VOLLEY_COST) return best;
  }
}

static double main_phase(const State& state) {
  double best = spend(state, state.power);
  for (int land : {SIGIL, STANDARD}) {
    if (!state.hand[land] || (land == STANDARD && state.power >= TRANSMUTES)) continue;
    State played = state;
    --played.hand[land], ++played.power;
    best = std::min(best, spend(played, state.power + (land == SIGIL)));
  }
  return best;
}

// The mean over the ways to draw `cards` more of kind `kind` or later, times their number.
static double openings(State state, int kind, int cards, double ways, double& all_ways) {
  if (kind == KINDS) return cards ? 0 : (all_ways += ways, ways * main_phase(state));
  double total = 0;
  for (;; --cards) {
    total += openings(state, kind + 1, cards, ways, all_ways);
    if (!cards || !state.deck[kind]) return total;
    ways = ways * state.deck[kind]-- / ++state.hand[kind];
  }
}

int main(int count, char** arguments) {
  if (count != 3 + KINDS) return 2;
  last_turn = std::atoi(arguments[1]), life = std::atoi(arguments[2]);
  State start;
  for (int kind = 0; kind < KINDS; ++kind) start.deck[kind] = std::atoi(arguments[3 + kind]);
  double ways = 0, total = openings(start, 0, HAND, 1, ways);
  std::printf("%.12f %zu\n", total / ways, known.size());
}
