import Control.Exception
import Control.Shift
import Data.Typeable (Typeable)

newtype Age = Age Int deriving Show

report :: Show a => IO a -> IO ()
report action = try action >>= putStrLn . either (show :: ContinuationError -> String) show

-- The answer type is known only at run time.
leave :: Typeable r => r -> IO a
leave answer = shift (\_ -> pure answer)
{-# NOINLINE leave #-}

under :: Int -> IO Int -> IO Int
under 0 action = action
under depth action = under (depth - 1) action >>= \x -> pure $! x + 1

main :: IO ()
main = do
  report (reset (shift (\_ -> pure (404 :: Int)) >> pure (1.5 :: Double)))
  report (reset (shift (\_ -> pure ()) >> pure True))
  report (reset (leave (Just 'a') >> pure (Just True)))
  report (reset (leave (1 :: Int) >> pure (Age 2)))
  report (reset (leave (Age 1) >> pure (Age 2)))
  report (reset (under 1000 (shift (\k -> applyContinuation k 1 :: IO String))))
  report (reset (under 1000 (shift (\k -> applyContinuation k 1 :: IO Int))))

  -- Only the nearest reset counts, and a continuation reinstates its type.
  report (reset (show <$> reset (leave "outer" >> pure True)))
  report (reset (shift (\k -> applyContinuation k () :: IO Bool) >> leave False >> pure True))
  report (reset (shift (\k -> not <$> applyContinuation k ()) >> leave 'a' >> pure True))

  -- The exception is thrown at the shift.
  report (reset (leave 'a' `catch` \AnswerTypeMismatch -> leave "caught") :: IO String)

  -- An action may be evaluated and not run.
  action <- evaluate (putStrLn "not run")
  action `seq` putStrLn "done"
