-- One shift, and a continuation that is resumed twice. Prints [2,3].
import Control.Shift

choose :: Int -> Int -> IO Int
choose a b = shift $ \k -> (++) <$> applyContinuation k a <*> (applyContinuation k b :: IO [Int])

main :: IO ()
main = print =<< reset (do x <- choose 2 3; pure [x])
