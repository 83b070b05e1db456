-- | GHC 9.0 has no control primops.
module Search (countQueens) where

countQueens :: Int -> IO Int
countQueens _ = fail "the search needs GHC 9.6"
