-- | The lazy programs that are only measured. Do not profile them, or tune Reprise on them.
module Main (main) where

import qualified Algebra
import qualified BlockSort
import Choose (choose)
import qualified Cipher
import qualified Fractal
import qualified Game
import qualified Inference
import qualified Json
import qualified Logic
import qualified Markov
import qualified Orbits
import qualified Relations
import qualified Series
import qualified Suffixes

main :: IO ()
main = choose
  [ ("derivatives", Algebra.run), ("type_inference", Inference.run), ("power_series", Series.run)
  , ("orbits", Orbits.run), ("json", Json.run), ("game_tree", Game.run), ("suffix_tree", Suffixes.run)
  , ("relations", Relations.run), ("logic", Logic.run), ("fractal", Fractal.run)
  , ("block_sort", BlockSort.run), ("cipher", Cipher.run), ("markov", Markov.run) ]
