// The two decisions that need to look ahead: which line breaks separate items, and which keywords
// name fields. jobc makes them in src/lang/syntax/lexer/lines.rs.

#include <string.h>

#include "tree_sitter/parser.h"

enum Token { NEWLINE, KEYWORD_AS_NAME };

// Long enough to tell every keyword from a longer word.
typedef struct {
  char text[8];
  // Whether a `-` that is no part of the word was taken after it.
  bool took_dash;
} Word;

static bool take(TSLexer *lexer, int32_t character) {
  if (lexer->lookahead != character) return false;
  lexer->advance(lexer, false);
  return true;
}

static bool is_space(int32_t c) { return c == ' ' || c == '\t' || c == '\r'; }

static bool starts_name(int32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_in_name(int32_t c) { return starts_name(c) || (c >= '0' && c <= '9'); }

static void take_spaces(TSLexer *lexer) {
  while (is_space(lexer->lookahead)) lexer->advance(lexer, false);
}

// With `is_token`, the token being scanned ends where the word does.
static Word take_word(TSLexer *lexer, bool is_token) {
  Word word = {{0}, false};
  for (size_t length = 0; is_in_name(lexer->lookahead) || lexer->lookahead == '-'; length++) {
    char character = (char)lexer->lookahead;
    lexer->advance(lexer, false);
    word.took_dash = character == '-' && !is_in_name(lexer->lookahead);
    if (word.took_dash) break;
    if (is_token) lexer->mark_end(lexer);
    if (length < sizeof word.text - 1) word.text[length] = character;
  }
  return word;
}

static bool is(Word word, const char *text) { return strcmp(word.text, text) == 0; }

static bool joins_lines(Word word) { return is(word, "with") || is(word, "then") || is(word, "else"); }

static bool is_keyword(Word word) {
  return joins_lines(word) || is(word, "if") || is(word, "for") || is(word, "in") ||
         is(word, "fn") || is(word, "import");
}

// Whether one of = ?= += -= : . comes after the word just taken.
static bool follows_field(TSLexer *lexer, Word word) {
  if (word.took_dash) return take(lexer, '=');
  take_spaces(lexer);
  if (take(lexer, '=')) return !take(lexer, '=') && !take(lexer, '~') && !take(lexer, '>');
  if (take(lexer, '?') || take(lexer, '+') || take(lexer, '-')) return take(lexer, '=');
  if (take(lexer, '.')) return !take(lexer, '.');
  return take(lexer, ':');
}

// Whether the next line with code on it belongs to the one above.
static bool continues(TSLexer *lexer) {
  do {
    take_spaces(lexer);
    if (take(lexer, '#')) {
      while (lexer->lookahead != '\n' && !lexer->eof(lexer)) lexer->advance(lexer, false);
    }
  } while (take(lexer, '\n'));

  if (lexer->eof(lexer) || take(lexer, '&') || take(lexer, '|')) return true;
  if (take(lexer, '?')) return take(lexer, '?');
  Word word = take_word(lexer, false);
  if (!is(word, "at") || word.took_dash) return joins_lines(word) && !follows_field(lexer, word);

  take_spaces(lexer);
  if (take(lexer, '"') || take(lexer, '\'')) return true;
  if (!starts_name(lexer->lookahead)) return false;
  Word next = take_word(lexer, false);
  return !is_keyword(next) || follows_field(lexer, next);
}

bool tree_sitter_jobc_external_scanner_scan(void *state, TSLexer *lexer, const bool *is_valid) {
  (void)state;
  while (is_space(lexer->lookahead) || (lexer->lookahead == '\n' && !is_valid[NEWLINE])) {
    lexer->advance(lexer, true);
  }
  if (take(lexer, '\n')) {
    lexer->mark_end(lexer);
    lexer->result_symbol = NEWLINE;
    return !continues(lexer);
  }
  if (!is_valid[KEYWORD_AS_NAME]) return false;
  Word word = take_word(lexer, true);
  lexer->result_symbol = KEYWORD_AS_NAME;
  return is_keyword(word) && follows_field(lexer, word);
}

// The scanner has no state.

void *tree_sitter_jobc_external_scanner_create(void) { return NULL; }

void tree_sitter_jobc_external_scanner_destroy(void *state) { (void)state; }

unsigned tree_sitter_jobc_external_scanner_serialize(void *state, char *buffer) {
  (void)state, (void)buffer;
  return 0;
}

void tree_sitter_jobc_external_scanner_deserialize(void *state, const char *buffer, unsigned size) {
  (void)state, (void)buffer, (void)size;
}
