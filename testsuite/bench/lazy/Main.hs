-- | The lazy programs that Reprise is tuned on.
module Main (main) where

import Choose (choose)
import qualified Calendar
import qualified Circuit
import qualified Compression
import qualified Fourier
import qualified Imperative
import qualified Interpreter
import qualified Numbers
import qualified Parser
import qualified Planning
import qualified Rationals
import qualified RayTracer
import qualified Retained
import qualified Reversi
import qualified Rewriting
import qualified Search
import qualified Spelling
import qualified Streams
import qualified Structures
import qualified Sudoku
import qualified Tautology

main :: IO ()
main = choose
  [ ("primes", Streams.primes), ("hamming", Streams.hamming), ("life", Streams.life)
  , ("queens", Search.queens), ("edit_distance", Search.editDistance)
  , ("merge_sort", Structures.mergeSort), ("word_count", Structures.wordCount)
  , ("shortest_paths", Structures.shortestPaths)
  , ("interpreter", Interpreter.run), ("parser", Parser.run)
  , ("pi_digits", Numbers.piDigits), ("integrate", Numbers.integrate)
  , ("inverted_index", Retained.invertedIndex), ("undo_history", Retained.undoHistory)
  , ("spelling", Spelling.run), ("tautology", Tautology.run), ("rewriting", Rewriting.run)
  , ("sudoku", Sudoku.run), ("reversi", Reversi.run), ("ray_tracer", RayTracer.run)
  , ("fourier", Fourier.run), ("rationals", Rationals.run), ("imperative", Imperative.run)
  , ("planning", Planning.run), ("circuit", Circuit.run), ("calendar", Calendar.run)
  , ("compression", Compression.run) ]
