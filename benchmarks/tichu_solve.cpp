// A plain alpha-beta for Tichu endgames under the standard rules, to time and to check the solver against.
// It has a transposition table and tries long, low plays first. It finds the lead alone, not the best moves.
//
// Each line of input is a position in which seat 0 leads and nobody is out. For each seat it has the stake of
// the call, the points taken, the number of cards, each card's rank and points, the number of plays, and each
// play's cards (a bit for each, counted over all four hands), kind and rank. Kind 0 is the Dog, 1 a single,
// and 9 a bomb. The Phoenix's rank is 16.
#include <algorithm>
#include <cstdint>
#include <ctime>
#include <iostream>
#include <vector>

enum { DOG = 0, SINGLE = 1, BOMB = 9, MAH_JONG = 1, DRAGON = 15, PHOENIX = 16, FAR = 2000 };

struct Play { uint32_t cards; int kind, rank, length, points; };
struct State {
  uint32_t held;
  int8_t kind, rank, length, owner, turn, waited, wish, first, outs;
  int16_t trick, piles[4];
};
struct Entry { uint64_t key; uint32_t held; int16_t low, high; };

static std::vector<Play> plays[4], bombs[4];
static std::vector<Entry> table;
static uint32_t dealt[4], of_rank[17];
static int stakes[4], card_points[32];

static int sign(int seat) { return seat & 1 ? -1 : 1; }

static int points(uint32_t cards) {
  int sum = 0;
  for (; cards; cards &= cards - 1) sum += card_points[__builtin_ctz(cards)];
  return sum;
}

static int score(const State& s) {
  int lead = s.outs == 2 ? 200 * sign(s.first) : 0;
  for (int seat = 0; seat < 4; seat++) {
    uint32_t hand = s.held & dealt[seat];
    lead += sign(seat) * (seat == s.first ? stakes[seat] : -stakes[seat]);
    if (s.outs == 3) lead += sign(hand ? s.first : seat) * s.piles[seat] - sign(seat) * points(hand);
  }
  return lead;
}

static bool covers(const Play& p, const State& s) {
  if (s.owner < 0) return true;
  if (p.kind == BOMB) return s.kind != BOMB || p.length * 16 + p.rank > s.length * 16 + s.rank;
  return p.kind == s.kind && p.length == s.length && p.rank > s.rank && s.rank != DRAGON;
}

static void turn_from(State& s, int seat) {
  while (!(s.held & dealt[seat & 3]) && (seat & 3) != s.owner) seat++;
  s.turn = seat & 3, s.waited = 0;
}

static void collect(State& s, int seat) {
  s.piles[seat] += s.trick;
  s.trick = s.kind = s.rank = s.length = 0, s.owner = -1;
}

static int search(const State& s, int alpha, int beta);

static int after_play(State s, int seat, const Play& p, int wish, int alpha, int beta) {
  s.rank = p.rank == PHOENIX ? std::max<int>(s.rank, 1) : p.rank;
  s.held &= ~p.cards, s.kind = p.kind, s.length = p.length, s.owner = seat, s.trick += p.points;
  if (wish || (s.wish && p.cards & of_rank[s.wish])) s.wish = wish;
  if (!(s.held & dealt[seat])) {
    if (s.outs++ == 0) s.first = seat;
    if (s.outs == 3 && s.rank == DRAGON) return s.turn = seat, s.waited = 3, search(s, alpha, beta);
    if (s.outs == 3 || !(s.held & dealt[seat ^ 2])) return collect(s, seat), score(s);
  }
  if (p.kind == DOG) collect(s, seat++);
  turn_from(s, seat + 1);
  return search(s, alpha, beta);
}

static int choose(const State& s, int alpha, int beta) {
  int seat = (s.turn + s.waited + 1) & 3, best = -FAR * sign(seat);
  auto cuts = [&](int value) {
    if (seat & 1) best = std::min(best, value), beta = std::min(beta, value);
    else best = std::max(best, value), alpha = std::max(alpha, value);
    return alpha >= beta;
  };
  auto legal = [&](const Play& p) { return !(p.cards & ~s.held) && covers(p, s); };
  bool on_turn = s.waited == 3 && seat != s.owner, bound = false;
  if (on_turn && s.wish)
    for (const Play& p : plays[seat]) bound |= p.cards & of_rank[s.wish] && legal(p);
  for (const Play& p : on_turn ? plays[seat] : bombs[seat]) {
    if (!legal(p) || (bound && !(p.cards & of_rank[s.wish]) && (p.kind != BOMB || s.owner < 0))) continue;
    if (cuts(after_play(s, seat, p, 0, alpha, beta))) return best;
    for (int wish = 2; wish <= 14 && p.cards & of_rank[MAH_JONG]; wish++)
      if (s.held & of_rank[wish] && cuts(after_play(s, seat, p, wish, alpha, beta))) return best;
  }
  if (s.waited < 3 || (on_turn && s.owner >= 0 && !bound)) {
    State next = s;
    if (on_turn) turn_from(next, seat + 1);
    else next.waited++;
    cuts(search(next, alpha, beta));
  } else if (!on_turn) {
    for (int receiver = 0; receiver < 4; receiver++) {
      if (s.rank == DRAGON ? sign(receiver) == sign(seat) : receiver != seat) continue;
      State next = s;
      collect(next, receiver), turn_from(next, seat);
      if (cuts(s.outs == 3 ? score(next) : search(next, alpha, beta))) break;
    }
  }
  return best;
}

static int search(const State& given, int alpha, int beta) {
  State s = given;
  while (s.waited < 3 && (s.owner < 0 || bombs[(s.turn + s.waited + 1) & 3].empty())) s.waited++;
  uint64_t key = 0;
  for (int part : {s.kind, s.rank, s.length, s.owner, s.turn, s.waited, s.wish, s.first}) key = key << 4 | (part & 15);
  for (int part : {s.trick, s.piles[0], s.piles[1], s.piles[2], s.piles[3]}) key = key << 5 | (part / 5 + 5);
  Entry& slot = table[((key * 0x9E3779B97F4A7C15 >> 20 ^ key ^ s.held) * 0x9E3779B97F4A7C15) >> 42];
  Entry known = slot.key == key && slot.held == s.held ? slot : Entry{key, s.held, -FAR, FAR};
  if (known.low >= beta || known.low == known.high) return known.low;
  if (known.high <= alpha) return known.high;
  alpha = std::max<int>(alpha, known.low), beta = std::min<int>(beta, known.high);
  int value = choose(s, alpha, beta);
  if (value > alpha) known.low = value;
  if (value < beta) known.high = value;
  slot = known;
  return value;
}

int main() {
  while (std::cin >> std::ws, !std::cin.eof()) {
    State start{};
    start.owner = -1;
    std::fill(of_rank, of_rank + 17, 0);
    for (int seat = 0, card = 0, count, rank; seat < 4; seat++) {
      std::cin >> stakes[seat] >> start.piles[seat] >> count;
      for (dealt[seat] = 0; count--; card++) {
        std::cin >> rank >> card_points[card];
        dealt[seat] |= 1u << card, of_rank[rank] |= 1u << card, start.held |= 1u << card;
      }
      std::cin >> count;
      plays[seat].resize(count), bombs[seat].clear();
      for (Play& p : plays[seat]) {
        std::cin >> p.cards >> p.kind >> p.rank;
        p.length = __builtin_popcount(p.cards), p.points = points(p.cards);
        if (p.kind == BOMB) bombs[seat].push_back(p);
      }
      std::stable_sort(plays[seat].begin(), plays[seat].end(), [](const Play& a, const Play& b) {
        return a.length != b.length ? a.length > b.length : a.rank < b.rank;
      });
    }
    table.assign(1 << 22, Entry{});
    clock_t started = clock();
    int lead = search(start, -FAR, FAR);
    std::cout << lead << ' ' << double(clock() - started) / CLOCKS_PER_SEC << std::endl;
  }
}
