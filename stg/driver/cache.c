#include "stg/driver/cache.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stg/driver/files.h"
#include "stg/util/order.h"

enum {
  DEFAULT_LIMIT_MB = 1024,
  CHECKSUM_BYTES = 16,
  DISK_BLOCK_BYTES = 4096,
  EVICTION_RUNS_PER_FILL = 16,
};

bool rp_cache_init(RpCache *cache, GError **error) {
  const char *override = g_getenv("REPRISE_CACHE");
  cache->directory = override && *override ? g_build_filename(override, "entries-1", nullptr)
                                           : g_build_filename(g_get_user_cache_dir(), "reprise",
                                                              "entries-1", nullptr);

  guint64 limit_mb = DEFAULT_LIMIT_MB;
  const char *limit = g_getenv("REPRISE_CACHE_MB");
  if (limit && *limit && !g_ascii_string_to_unsigned(limit, 10, 0, G_MAXUINT32, &limit_mb, nullptr))
    return rp_set_error(error, "REPRISE_CACHE_MB must be a non-negative integer, not '%s'", limit);
  cache->limit_bytes = limit_mb << 20;
  return true;
}

void rp_cache_clear(RpCache *cache) {
  g_free(cache->directory);
}

// The checksum detects accidental corruption only, so MD5 is sufficient.
static void compute_checksum(const RpKey *key, GBytes *contents, guint8 digest[CHECKSUM_BYTES]) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  rp_key_add_text(checksum, key->hex);
  rp_key_add_bytes(checksum, contents);
  size_t length = CHECKSUM_BYTES;
  g_checksum_get_digest(checksum, digest, &length);
}

GBytes *rp_cache_get(const RpCache *cache, const RpKey *key) {
  g_autofree char *path = g_build_filename(cache->directory, key->hex, nullptr);
  g_autoptr(GBytes) entry = rp_file_read(path, nullptr);
  if (!entry || g_bytes_get_size(entry) < CHECKSUM_BYTES)
    return nullptr;

  size_t length = g_bytes_get_size(entry) - CHECKSUM_BYTES;
  g_autoptr(GBytes) contents = g_bytes_new_from_bytes(entry, 0, length);
  guint8 digest[CHECKSUM_BYTES];
  compute_checksum(key, contents, digest);
  if (memcmp(digest, (const char *)g_bytes_get_data(entry, nullptr) + length, CHECKSUM_BYTES) != 0)
    return nullptr;

  utimensat(AT_FDCWD, path, nullptr, 0); // the modification time records the last use
  return g_steal_pointer(&contents);
}

typedef struct Entry {
  const char *name;
  gint64 last_used_ns;
  guint64 size_bytes;
} Entry;

static int compare_newest_first(const void *a, const void *b) {
  return rp_compare_integers(((const Entry *)b)->last_used_ns, ((const Entry *)a)->last_used_ns);
}

static guint64 get_size_on_disk(guint64 size_bytes) {
  return (size_bytes / DISK_BLOCK_BYTES + 1) * DISK_BLOCK_BYTES;
}

// Deletes the least recently used entries until the rest fit in `cache->limit_bytes`.
static void evict_old_entries(const RpCache *cache) {
  g_autoptr(GPtrArray) names = rp_list_files_recursively(cache->directory, "");
  g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
  int descriptor = open(cache->directory, O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    return;
  for (unsigned i = 0; i < names->len; i++) {
    struct stat file;
    if (fstatat(descriptor, names->pdata[i], &file, 0) != 0)
      continue;
    Entry entry = {names->pdata[i], file.st_mtim.tv_sec * 1000000000 + file.st_mtim.tv_nsec,
                   get_size_on_disk(file.st_size)};
    g_array_append_val(entries, entry);
  }

  g_array_sort(entries, compare_newest_first);
  guint64 total_bytes = 0;
  for (unsigned i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    if (total_bytes + entry->size_bytes <= cache->limit_bytes)
      total_bytes += entry->size_bytes;
    else
      unlinkat(descriptor, entry->name, 0);
  }
  close(descriptor);
}

void rp_cache_put(const RpCache *cache, const RpKey *key, GBytes *contents) {
  guint8 digest[CHECKSUM_BYTES];
  compute_checksum(key, contents, digest);
  GByteArray *buffer = g_bytes_unref_to_array(g_bytes_ref(contents));
  g_autoptr(GBytes) entry =
      g_byte_array_free_to_bytes(g_byte_array_append(buffer, digest, CHECKSUM_BYTES));
  g_autofree char *path = g_build_filename(cache->directory, key->hex, nullptr);
  rp_file_write(path, entry, 0666, nullptr);

  // Evict with a probability proportional to the entry's size, so that concurrent builds need not
  // share a running total.
  guint64 weight = get_size_on_disk(g_bytes_get_size(entry)) * EVICTION_RUNS_PER_FILL;
  if (g_random_double() * (double)cache->limit_bytes < (double)weight)
    evict_old_entries(cache);
}
