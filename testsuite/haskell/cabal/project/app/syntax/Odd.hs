module Odd (isOdd) where

import Even

isOdd :: Int -> Bool
isOdd n = n /= 0 && isEven (n - 1)
