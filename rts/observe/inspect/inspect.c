#include "rts/observe/inspect/inspect.h"

#include "reprise/base/failure.h"
#include "reprise/object/source.h"
#include "reprise/thread/concurrent.h"
#include "rts/base/close_stream.h"
#include "rts/base/sizes.h"
#include "rts/base/utf8.h"
#include "rts/heap/update.h"
#include "rts/observe/inspect/format_value.h"
#include "rts/observe/inspect/inspector.h"
#include "rts/thread/world.h"

enum { MAX_FIELDS = RP_MAX_NAMED_WORDS, MAX_FRAMES_COUNTED = 10 * 1000 * 1000 };

// ---- Fields

// Returns 0 if `pointer` is new and `max_objects` has been reached.
static size_t get_object_number(RpInspector *inspector, RpWord pointer) {
  if (!rp_map_find(&inspector->object_numbers, pointer)) {
    if (inspector->objects.count == inspector->max_objects) {
      inspector->has_omitted_objects = true;
      return 0;
    }
    rp_vector_push(inspector->cap, &inspector->objects, pointer);
  }
  return rp_map_get_or_assign_id(inspector->cap, &inspector->object_numbers, pointer);
}

static RpShortString format_character(RpWord character) {
  char bytes[RP_UTF8_MAX_SIZE + 1] = "";
  rp_utf8_encode((uint8_t *)bytes, character);
  return rp_format_short_string("'%s'", character ? bytes : "\\x00");
}

// Formats a value whose identity is irrelevant. Returns an empty string for any other value.
static RpShortString format_literal(RpWord pointer) {
  const RpConstructorInfo *constructor = rp_find_constructor_info(pointer);
  RpShortString string = {""};
  if (!constructor)
    return string;
  if (!*constructor->fields)
    return rp_format_short_string("%s", constructor->info.name);
  string = rp_format_short_string("%s %s", constructor->info.name, constructor->fields);
  if (strcmp(string.text, "C# w") == 0)
    return format_character(rp_get_field(pointer, 0));
  if (strcmp(string.text, "I# w") != 0 && strcmp(string.text, "D# d") != 0)
    return (RpShortString){""};
  string = rp_format_unboxed_value((RpRep)*constructor->fields, rp_get_field(pointer, 0));
  *strchr(string.text, '#') = '\0';
  return string;
}

static void write_field(RpInspector *inspector, const char *name, RpShortString value,
                        size_t target) {
  inspector->output.field++;
  inspector->format->write_field(&inspector->output, name, value.text, target);
}

void rp_show_field(RpInspector *inspector, const char *name, RpRep rep, RpWord word) {
  if (!rp_rep_is_pointer(rep)) {
    write_field(
        inspector, name,
        rep == RP_REP_VOID ? rp_format_short_string("()") : rp_format_unboxed_value(rep, word), 0);
    return;
  }
  // An evaluated thunk is shown as its value, whether or not a collection has removed it.
  RpWord pointer = word ? rp_skip_indirections(inspector->cap, word) : 0;
  RpShortString literal = pointer ? format_literal(pointer) : rp_format_short_string("(nothing)");
  size_t target = *literal.text ? 0 : get_object_number(inspector, pointer);
  if (*literal.text)
    write_field(inspector, name, literal, 0);
  else
    write_field(inspector, name,
                target ? rp_format_short_string("#%zu", target) : rp_format_short_string("#?"),
                target);
}

// Shows how many of the `count` fields are beyond MAX_FIELDS.
static void show_omitted_field_count(RpInspector *inspector, const char *name, size_t count) {
  if (count > MAX_FIELDS)
    write_field(inspector, name, rp_format_short_string("(%zu more)", count - MAX_FIELDS), 0);
}

void rp_show_variables(RpInspector *inspector, const RpWord *words) {
  const RpInfo *info = rp_get_frame_info(words);
  size_t count = info->size_words - 1U;
  for (size_t i = 1; i <= rp_min(count, MAX_FIELDS); i++) {
    RpRep rep = i <= info->pointer_count ? RP_REP_POINTER : (RpRep)info->reps[i - 1];
    const char *name = rp_get_word_name(info, i);
    if (rep != RP_REP_VOID)
      rp_show_field(inspector, *name ? name : "_", rep, words[i]);
  }
  show_omitted_field_count(inspector, "_", count);
}

void rp_show_arguments(RpInspector *inspector, const RpWord *words, const char *reps,
                       size_t count) {
  for (size_t i = 0; i < rp_min(count, MAX_FIELDS); i++)
    rp_show_field(inspector, rp_format_short_string("argument %zu", i + 1).text, (RpRep)reps[i],
                  words[i]);
  show_omitted_field_count(inspector, "arguments", count);
}

// ---- Objects

static void begin_object(RpInspector *inspector, RpShortString title, const RpInfo *code) {
  inspector->format->write_object(
      &inspector->output, title.text,
      code ? rp_map_get_or_assign_id(inspector->cap, &inspector->code_numbers, (RpWord)code) : 0);
}

static void show_constructor(RpInspector *inspector, RpWord value) {
  const RpConstructorInfo *constructor = rp_find_constructor_info(value);
  size_t count = strlen(constructor->fields);
  begin_object(inspector, rp_format_short_string("%s", constructor->info.name), nullptr);
  for (size_t i = 0; i < rp_min(count, MAX_FIELDS); i++)
    rp_show_field(inspector, nullptr, (RpRep)constructor->fields[i], rp_get_field(value, i));
  show_omitted_field_count(inspector, nullptr, count);
}

static void show_closure(RpInspector *inspector, const RpWord *closure) {
  const RpInfo *info = rp_get_frame_info(closure);
  RpShortString code = rp_format_code_location(info);
  begin_object(inspector,
               info->kind == RP_FUNCTION
                   ? rp_format_short_string("function %s, arity %u", code.text, info->arity)
                   : rp_format_short_string("thunk in %s", code.text),
               info);
  rp_show_variables(inspector, closure);
}

static void show_partial(RpInspector *inspector, const RpPartial *partial) {
  begin_object(inspector,
               rp_format_short_string("partial application, arity %zu",
                                      rp_get_info(partial->function)->arity - partial->count),
               nullptr);
  rp_show_field(inspector, "function", RP_REP_POINTER, partial->function);
  rp_show_arguments(inspector, partial->arguments, partial->reps, partial->count);
}

static void show_array(RpInspector *inspector, const RpArray *array) {
  begin_object(
      inspector,
      rp_format_short_string("array of %s:", rp_format_counted_noun(array->count, "element").text),
      nullptr);
  for (size_t i = 0; i < rp_min(array->count, MAX_FIELDS); i++)
    rp_show_field(inspector, nullptr, RP_REP_POINTER, array->elements[i]);
  show_omitted_field_count(inspector, nullptr, array->count);
}

static void show_bytes(RpInspector *inspector, const RpByteArray *array) {
  begin_object(inspector,
               rp_format_short_string("array of %s:",
                                      rp_format_counted_noun(array->size_bytes, "byte").text),
               nullptr);
  RpShortString digits = {""};
  for (size_t i = 0; i < rp_min(array->size_bytes, MAX_FIELDS); i++)
    digits = rp_format_short_string("%s%02x", digits.text, array->bytes[i]);
  if (array->size_bytes)
    write_field(inspector, nullptr, digits, 0);
  show_omitted_field_count(inspector, nullptr, array->size_bytes);
}

static void show_mutable_cell(RpInspector *inspector, const char *title, RpWord contents) {
  begin_object(inspector, rp_format_short_string("%s holding", title), nullptr);
  rp_show_field(inspector, nullptr, RP_REP_POINTER, contents);
}

static void show_plain_object(RpInspector *inspector, RpWord pointer) {
  const RpInfo *info = rp_get_info(pointer);
  const void *object = rp_untag(pointer);
  switch (info->kind) {
  case RP_CONSTRUCTOR:
    show_constructor(inspector, pointer);
    break;
  case RP_FUNCTION:
  case RP_THUNK:
  case RP_SELECTOR:
    show_closure(inspector, object);
    break;
  case RP_PARTIAL:
    show_partial(inspector, object);
    break;
  case RP_ARRAY:
  case RP_SMALL_ARRAY:
    show_array(inspector, object);
    break;
  case RP_BYTE_ARRAY:
    show_bytes(inspector, object);
    break;
  case RP_MUT_VAR:
    show_mutable_cell(inspector, "mutable variable", ((const RpMutVar *)object)->value);
    break;
  case RP_MVAR:
    show_mutable_cell(inspector, "MVar", ((const RpMVar *)object)->value);
    break;
  case RP_TVAR:
    show_mutable_cell(inspector, "TVar", ((const RpTVar *)object)->value);
    break;
  case RP_CAF:
    info = ((const RpCaf *)object)->thunk_info;
    begin_object(inspector,
                 rp_format_short_string("thunk in %s", rp_format_code_location(info).text), info);
    break;
  default:
    begin_object(inspector,
                 rp_format_short_string("%s", info->kind == RP_BLACKHOLE ? "thunk under evaluation"
                                                                         : info->name),
                 nullptr);
  }
}

static void show_reachable_objects(RpInspector *inspector, RpWord root) {
  RpInspectorOutput *output = &inspector->output;
  get_object_number(inspector, rp_skip_indirections(inspector->cap, root));
  for (output->object = 1; output->object <= inspector->objects.count; output->object++) {
    RpWord pointer = inspector->objects.items[output->object - 1];
    if (rp_get_info(pointer)->kind == RP_CONTINUATION) {
      rp_show_continuation(inspector, rp_untag(pointer));
    } else {
      show_plain_object(inspector, pointer);
      fputs(inspector->format->end_of_item, output->out);
    }
  }
  output->object = 0;
  if (inspector->has_omitted_objects)
    inspector->format->write_remark(
        output,
        rp_format_short_string("#? is an object beyond the first %zu", inspector->max_objects)
            .text);
}

// ---- The entry point

char *rp_inspect(RpCap *cap, RpWord value, bool as_graph, size_t max_items) {
  char *text = nullptr;
  char *appendix = nullptr;
  size_t sizes[2];
  RpInspector inspector = {.cap = cap,
                           .format = as_graph ? &rp_graph_format : &rp_text_format,
                           .output = {.out = open_memstream(&text, &sizes[0]),
                                      .appendix = open_memstream(&appendix, &sizes[1])},
                           .max_objects = rp_max(max_items, 1),
                           .frames_to_show = max_items,
                           .frames_to_count = MAX_FRAMES_COUNTED};
  FILE *out = inspector.output.out;
  if (out && inspector.output.appendix) {
    fputs(inspector.format->opening, out);
    rp_pause_world(cap);
    show_reachable_objects(&inspector, value);
    rp_unpause_world(cap);
  }
  bool complete = rp_close_stream(inspector.output.appendix) && out &&
                  fprintf(out, "%s%s", appendix, inspector.format->closing) >= 0;
  complete &= rp_close_stream(out);
  free(appendix);
  rp_vector_free(&inspector.objects);
  rp_map_free(&inspector.object_numbers);
  rp_map_free(&inspector.code_numbers);
  rp_map_free(&inspector.chunk_numbers);
  if (complete)
    return text;
  free(text);
  rp_fail_out_of_memory(cap);
}
