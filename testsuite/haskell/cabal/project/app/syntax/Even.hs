module Even (isEven) where

import {-# SOURCE #-} Odd

isEven :: Int -> Bool
isEven n = n == 0 || isOdd (n - 1)
